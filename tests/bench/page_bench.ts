// The farm's page with 100,000 jobs and 500 units, beside a small farm's; and
// claiming with ten pages open, beside claiming with none.
//
//   scripts/run-ts.sh tests/bench/page_bench.ts

import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import type { Overview } from "../../server/web/page/api";
import { launch, visit } from "../support/web/browser";
import { Farm, Sandbox, eventually, stop } from "../support/web/farm";
import { writeRoster } from "../support/web/roster";

const UNITS = 500;
const POSES = 200;
const CELL = 8;
const PAGES = 10;
const VISITS = 5;
/** Windows with and without pages take turns, so both get the same noise. */
const WINDOWS = 6;
const WINDOW_SECONDS = 4;
const BAKE_PATIENCE_MS = 600_000;

function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
}

function compare(what: string, base: number, value: number): void {
  const figures = [base, value].map((each) => each.toFixed(1).padStart(9));
  console.log(
    `${what.padEnd(44)}${figures.join("")}  x${(value / base).toFixed(2)}`,
  );
}

/** A column of tiny poses, no two alike, so that the server is the busy one. */
async function drawSheet(browser: Browser, file: string): Promise<void> {
  const page = await browser.newPage();
  const url = await page.evaluate(
    ([cell, poses]) => {
      const canvas = document.createElement("canvas");
      Object.assign(canvas, { width: cell, height: cell * poses });
      const context = canvas.getContext("2d");
      for (let pose = 0; context && pose < poses; pose++) {
        context.fillStyle = `rgb(${pose} 120 80)`;
        context.fillRect(2, pose * cell + 2, cell - 4, cell - 4);
      }
      return canvas.toDataURL();
    },
    [CELL, POSES] as const,
  );
  writeFileSync(file, url.slice(url.indexOf(",") + 1), "base64");
  await page.close();
}

function submit(
  sandbox: Sandbox,
  farm: Farm,
  units: number,
  poses: number,
): Promise<number> {
  const roster = Array.from({ length: units }, (_, index) => ({
    name: `unit${index}`,
    color: sandbox.path("sheet.png"),
    frame: [CELL, CELL],
    directions: 1,
    tilt: 40,
    // Units with the same art and settings would share their jobs.
    eye_tilt: 5 + index / 50,
    poses: Array.from({ length: poses }, (_, pose) => pose),
  }));
  return farm.submit(
    writeRoster(sandbox, ...roster),
    "--outputs",
    "eye,report",
  );
}

async function bake(
  sandbox: Sandbox,
  farm: Farm,
  units: number,
): Promise<number> {
  const worker = farm.addWorker("--quiet");
  const batch = await submit(sandbox, farm, units, 1);
  await farm.ended(batch, BAKE_PATIENCE_MS);
  await stop(worker);
  return batch;
}

/** The milliseconds of CPU that a page takes to open, and for each update. */
async function pageCost(
  browser: Browser,
  farm: Farm,
  route: string,
  shown: string,
): Promise<[opening: number, update: number]> {
  const { page } = await visit(browser, farm.url, { ignoreHTTPSErrors: true });
  await page.getByLabel("Token").fill(farm.token("viewer") ?? "");
  await page.keyboard.press("Enter");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return (
      1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN)
    );
  };
  const openings = [];
  for (let turn = 0; turn < VISITS; turn++) {
    await page.goto(`${farm.url}/#/nowhere`);
    await page.getByText("Not found").waitFor();
    const start = await busyMs();
    await page.goto(`${farm.url}/#/${route}`);
    await page.locator(shown).first().waitFor();
    openings.push((await busyMs()) - start);
  }
  await sleep(2000);
  const start = await busyMs();
  await sleep(VISITS * 1000);
  const update = ((await busyMs()) - start) / VISITS;
  await page.close();
  return [median(openings), update];
}

/** Asks what an open page asks, so that no browser takes the farm's cores. */
async function poll(
  farm: Farm,
  routes: readonly string[],
  delayMs: number,
): Promise<void> {
  await sleep(delayMs);
  for (let second = 0; second < WINDOW_SECONDS; second++) {
    const next = sleep(second + 1 < WINDOW_SECONDS ? 1000 : 0);
    for (const route of routes) await farm.json(route);
    await next;
  }
}

/** The claims served so far, the seconds in them, and the server's CPU time. */
async function totals(farm: Farm): Promise<number[]> {
  const { body } = await farm.request("/metrics");
  const claims = (part: string) =>
    Number(
      new RegExp(`rpc_duration_seconds_${part}\\{method="Claim"\\} (.+)`).exec(
        body,
      )?.[1],
    );
  const [user, system] = readFileSync(
    `/proc/${String(farm.server.pid)}/stat`,
    "utf8",
  )
    .split(" ")
    .slice(13, 15);
  return [
    claims("count"),
    claims("sum"),
    (Number(user) + Number(system)) / 100,
  ];
}

async function claimingCost(
  farm: Farm,
  batch: number,
  pages: number,
): Promise<number[]> {
  const asked = [
    ["/api/overview", "/api/batches?limit=12"],
    [`/api/batches/${batch}`],
  ];
  const before = await totals(farm);
  const start = performance.now();
  await Promise.all([
    sleep(WINDOW_SECONDS * 1000),
    ...Array.from({ length: pages }, (_, page) =>
      poll(farm, asked[page % asked.length] ?? [], (1000 * page) / pages),
    ),
  ]);
  const [claims = NaN, waited = NaN, cpu = NaN] = (await totals(farm)).map(
    (total, index) => total - (before[index] ?? NaN),
  );
  const seconds = (performance.now() - start) / 1000;
  return [claims / seconds, (1000 * waited) / claims, (100 * cpu) / seconds];
}

function compareAll(
  names: readonly string[],
  base: readonly number[],
  values: readonly number[],
): void {
  names.forEach((name, index) =>
    compare(name, base[index] ?? NaN, values[index] ?? NaN),
  );
}

void Sandbox.use(async (sandbox) => {
  const browser = await launch(sandbox);
  await drawSheet(browser, sandbox.path("sheet.png"));
  // With tokens, every call also reads the table that the pages read.
  const farm = await Farm.start(sandbox, true);
  const costs = async (batch: number) => [
    ...(await pageCost(browser, farm, "", "a.row")),
    ...(await pageCost(
      browser,
      farm,
      `batch/${batch}`,
      ".card canvas:not([width='0'])",
    )),
  ];

  const small = await costs(await bake(sandbox, farm, 12));
  const gallery = await bake(sandbox, farm, UNITS);
  const queue = await submit(sandbox, farm, UNITS, POSES);
  // The poses are queued once their calibration has run.
  const worker = farm.addWorker("--quiet");
  const queued = await eventually("the poses to be queued", async () => {
    const { jobs } = await farm.json<Overview>("/api/overview");
    return jobs.queued > UNITS && jobs.queued;
  });
  await stop(worker);
  console.log(`12 units, then ${UNITS} units with ${queued} jobs queued:`);
  compareAll(
    [
      "farm page, opening (CPU ms)",
      "farm page, each update",
      "batch page, opening",
      "batch page, each update",
    ],
    small,
    await costs(gallery),
  );
  await browser.close();

  farm.addWorker("--quiet");
  await eventually(
    "the worker",
    async () => (await farm.json<Overview>("/api/overview")).jobs.running > 0,
  );
  const alone: number[][] = [];
  const watched: number[][] = [];
  for (let turn = 0; turn < WINDOWS; turn++) {
    alone.push(await claimingCost(farm, queue, 0));
    watched.push(await claimingCost(farm, queue, PAGES));
  }
  const names = [
    "claims a second",
    "mean time to claim (ms)",
    "server's CPU (% of a core)",
  ];
  const medians = (windows: number[][]) =>
    names.map((_, index) => median(windows.map((each) => each[index] ?? NaN)));
  console.log(`No page, then ${PAGES} pages:`);
  compareAll(names, medians(alone), medians(watched));
});
