// Takes the screenshots of docs/pictures/, from a real farm baking the examples.
//
//   scripts/run-ts.sh scripts/screenshots.ts [FOLDER]

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import type { Batch } from "../server/web/page/api";
import {
  launch,
  silhouette,
  unitShown,
  visit,
} from "../tests/support/web/browser";
import { Farm, Sandbox, eventually, run } from "../tests/support/web/farm";

const folder = process.argv[2] ?? "docs/pictures";

/** Submits the examples with other defaults, so that nothing is cached. */
function submit(
  sandbox: Sandbox,
  farm: Farm,
  name: string,
  defaults: string,
): Promise<number> {
  const roster = sandbox.path("art", "variant.toml");
  writeFileSync(
    roster,
    `[defaults]\n${defaults}\n${readFileSync("docs/examples/roster.toml", "utf8")}`,
  );
  return farm.submit(roster, "--name", name);
}

/** Shows the page from its top to the bottom of `last`. */
async function shoot(page: Page, name: string, last: string): Promise<void> {
  const box = await page.locator(last).last().boundingBox();
  const width = page.viewportSize()?.width;
  if (!box || !width) throw new Error(`${name} has no ${last}.`);
  const file = path.join(folder, `${name}.png`);
  await page.screenshot({
    path: file,
    clip: { x: 0, y: 0, width, height: box.y + box.height + 15 },
    fullPage: true,
  });
  console.log(file);
}

/** Four moments of the example film, two by two. */
async function shootFilm(sandbox: Sandbox, farm: Farm): Promise<void> {
  const [art, out] = [sandbox.path("art"), sandbox.path("film")];
  await farm.client(
    ...["reel", `${art}/battle.csv`, "--roster", `${art}/roster.toml`],
    ...["-o", out, "--data", sandbox.path("cache")],
  );
  const file = path.join(folder, "film.jpg");
  const stills = "select='gte(n,70)*not(mod(n-70,60))',scale=640:-1,tile=2x2";
  await run("ffmpeg", [
    ...["-y", "-i", `${out}/reel.mp4`, "-vf", stills],
    ...["-frames:v", "1", "-q:v", "3", file],
  ]);
  console.log(file);
}

void Sandbox.use(async (sandbox) => {
  cpSync("docs/examples", sandbox.path("art"), { recursive: true });
  const farm = await Farm.start(sandbox);
  const browser = await launch(sandbox);
  const open = async (url: string, colorScheme: "light" | "dark") =>
    (
      await visit(browser, url, {
        colorScheme,
        viewport: { width: 1280, height: 760 },
      })
    ).page;
  for (const name of ["rack-1", "rack-2", "studio-pc"]) {
    farm.addWorker("--name", name, "--jobs", "1", "--memory", "512M");
  }

  await farm.ended(await submit(sandbox, farm, "rough", "voxel = 3"));
  const shown = await submit(sandbox, farm, "examples", "");
  await farm.ended(shown);
  const overview = await open(farm.url, "dark");
  const busy = await submit(sandbox, farm, "fine voxels", "voxel = 0.5");
  await eventually("the last batch to be half done", async () => {
    const { jobs, total } = await farm.json<Batch>(`/api/batches/${busy}`);
    return jobs.done > total / 2;
  });
  await shoot(overview, "farm", ".columns");
  await farm.client("cancel", String(busy));

  const gallery = await open(`${farm.url}/#/batch/${shown}`, "light");
  await gallery.locator(".card").first().waitFor();
  for (const canvas of await gallery.locator(".card canvas").all()) {
    await eventually(
      "a card's picture",
      async () => (await silhouette(canvas)).pixels > 0,
    );
  }
  await shoot(gallery, "gallery", ".cards");

  const unit = await open(`${farm.url}/#/batch/${shown}/unit/tank`, "dark");
  await unitShown(unit, "tank");
  await shoot(unit, "unit", ".model");

  await farm.client("fetch", String(shown), "-o", sandbox.path("out"));
  const report = await open(
    `${pathToFileURL(sandbox.path("out/index.html")).href}#/unit/walker`,
    "light",
  );
  await unitShown(report, "walker");
  await shoot(report, "report", ".columns");

  await shootFilm(sandbox, farm);
});
