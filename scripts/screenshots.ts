// Takes the screenshots of docs/pictures/, from a real farm baking the examples.
//
//   scripts/run-ts.sh scripts/screenshots.ts [FOLDER]

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "playwright-core";
import type { Batch } from "../server/web/page/api";
import {
  launch,
  loaded,
  silhouette,
  unitShown,
  visit,
} from "../tests/support/web/browser";
import { Farm, Sandbox, eventually, run } from "../tests/support/web/farm";
import {
  ASKEW,
  DOOMED,
  FLYER,
  bake,
  reportUrl,
  writeRoster,
} from "../tests/support/web/roster";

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

async function cardsShown(page: Page, cards = ".card"): Promise<void> {
  await page.locator(cards).first().waitFor();
  for (const canvas of await page.locator(`${cards} canvas`).all()) {
    await eventually(
      "a card's picture",
      async () => (await silhouette(canvas)).pixels > 0,
    );
  }
}

/** Four moments of the example film, two by two. */
async function shootFilm(sandbox: Sandbox, farm: Farm): Promise<void> {
  const [art, out] = [sandbox.path("art"), sandbox.path("film")];
  await farm.client(
    ...["reel", `${art}/battle.csv`, "--roster", `${art}/roster.toml`],
    ...["--scene", `${art}/scene.toml`],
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
  const browser = await launch(sandbox, "--allow-file-access-from-files");
  const open = async (url: string, colorScheme: "light" | "dark") =>
    (
      await visit(browser, url, {
        colorScheme,
        reducedMotion: "reduce",
        viewport: { width: 1280, height: 860 },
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

  const batch = `${farm.url}/#/batch/${shown}`;
  const gallery = await open(batch, "light");
  await cardsShown(gallery);
  await shoot(gallery, "gallery", ".cards");

  const compare = await open(`${batch}/unit/walker`, "light");
  await unitShown(compare, "walker");
  await shoot(compare, "compare", ".turntable:not(.model)");

  await farm.client("fetch", String(shown), "-o", sandbox.path("out"));
  const unit = await open(`${reportUrl(sandbox)}#/unit/tank?team=red`, "dark");
  await unitShown(unit, "tank");
  await shoot(unit, "unit", ".model");

  const parade = await open(`${reportUrl(sandbox)}#/parade`, "light");
  await loaded(parade);
  await silhouette(parade.locator("canvas"));
  await shoot(parade, "parade", ".parade");

  // A roster with some slips in it gives the report something to say.
  const slips = writeRoster(
    sandbox,
    { ...DOOMED, name: "scout" },
    { ...ASKEW, name: "walker" },
    FLYER,
  );
  rmSync(sandbox.path("out"), { recursive: true });
  await bake(sandbox, slips, "eye,report");
  const report = await open(reportUrl(sandbox), "light");
  await cardsShown(report, ".card:not(:first-child)");
  await shoot(report, "report", ".cards");

  await shootFilm(sandbox, farm);
});
