// Headless Chromium, and what tests ask of a page in it.

import { existsSync } from "node:fs";
import path from "node:path";
import {
  type Browser,
  type BrowserContextOptions,
  type Locator,
  type Page,
  chromium,
} from "playwright-core";
import { PATIENCE_MS, type Sandbox, eventually } from "./farm";

function findChromium(): string {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => existsSync(file));
  if (found === undefined) throw new Error("chromium is not on the PATH.");
  return found;
}

export async function launch(
  sandbox: Sandbox,
  ...flags: string[]
): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    timeout: PATIENCE_MS,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--disable-component-update",
      ...flags,
    ],
  });
  sandbox.atEnd(() => browser.close());
  return browser;
}

export interface Visit {
  page: Page;
  /** Console errors and uncaught exceptions so far. */
  errors: string[];
  /** The address of each request so far. */
  requests: string[];
}

/** Opens `url` as someone who has never been there. */
export async function visit(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Visit> {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const errors: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}

export function title(page: Page, text: string | RegExp): Promise<void> {
  return page.getByRole("heading", { level: 1, name: text }).waitFor();
}

export async function loaded(page: Page): Promise<void> {
  await eventually(
    "the pictures",
    async () => (await page.locator('[aria-busy="true"]').count()) === 0,
  );
}

/** Waits until the page of the unit `name` has all of its pictures. */
export async function unitShown(page: Page, name: string): Promise<void> {
  await page.getByRole("heading", { name, exact: true, level: 1 }).waitFor();
  await loaded(page);
}

/** The large figure that has this label. */
export function tile(page: Page, label: string): Locator {
  return page
    .locator(".tile", { has: page.getByText(label, { exact: true }) })
    .locator("strong");
}

export async function shows(element: Locator, text: string): Promise<void> {
  await element.getByText(text, { exact: true }).waitFor();
}

/** The text of each link, button and menu that is too low for a finger. */
export function smallTargets(page: Page): Promise<string[]> {
  return page
    .locator("a[href], button, select, summary, input")
    .evaluateAll((all) =>
      all
        .filter(
          (each) =>
            each.checkVisibility() && each.getBoundingClientRect().height < 44,
        )
        .map((each) => each.textContent ?? ""),
    );
}

export async function overflowsSideways(page: Page): Promise<boolean> {
  return page.evaluate(async () => {
    // Charts follow a new size in the next frame.
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth;
  });
}

/** The opaque pixels of a canvas. The ground under a unit is translucent. */
export interface Silhouette {
  pixels: number;
  top: number;
  width: number;
  /** Changes when any of them does. */
  hash: number;
}

export function silhouette(canvas: Locator): Promise<Silhouette> {
  return canvas.evaluate(async (source: HTMLCanvasElement) => {
    await new Promise(requestAnimationFrame);
    const found = { pixels: 0, top: 0, width: 0, hash: 0 };
    const { width, height } = source;
    const copy = new OffscreenCanvas(width || 1, height || 1).getContext("2d");
    if (!copy || width === 0 || height === 0) return found;
    copy.drawImage(source, 0, 0);
    const columns = new Set<number>();
    new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer).forEach(
      (abgr, index) => {
        if (abgr >>> 24 !== 255) return;
        if (found.pixels++ === 0) found.top = Math.floor(index / width);
        columns.add(index % width);
        found.hash = (Math.imul(found.hash, 31) + abgr + index) | 0;
      },
    );
    return { ...found, width: columns.size };
  });
}

/**
 * The share of pixels that differ visibly among screenshots of one size.
 * Chromium dithers the backdrop by a level, and not always alike.
 */
export function unlikeShare(page: Page, shots: Buffer[]): Promise<number> {
  return page.evaluate(
    async (files) => {
      const VISIBLE = 4;
      const pictures = await Promise.all(
        files.map(async (file) => {
          const image = await createImageBitmap(
            new Blob([new Uint8Array(file)]),
          );
          const { width, height } = image;
          const copy = new OffscreenCanvas(width, height).getContext("2d");
          if (!copy) throw new Error("There is no canvas.");
          copy.drawImage(image, 0, 0);
          return copy.getImageData(0, 0, width, height).data;
        }),
      );
      const unlike = new Set<number>();
      const [first = [], ...others] = pictures;
      for (const other of others) {
        other.forEach((level, index) => {
          const apart = Math.abs(level - (first[index] ?? Infinity));
          if (apart > VISIBLE) unlike.add(index >> 2);
        });
      }
      return unlike.size / (first.length / 4);
    },
    shots.map((shot) => [...shot]),
  );
}
