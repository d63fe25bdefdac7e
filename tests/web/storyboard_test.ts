// The storyboard of a film, opened from disk.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, overflowsSideways, visit } from "../support/web/browser";
import { Sandbox, eventually, run } from "../support/web/farm";

interface Camera {
  shots: { film_start: number; film_end: number }[];
}

/** Films a duel from its 100th second, and gives the storyboard's address. */
async function film(
  sandbox: Sandbox,
  seconds: number,
  ...options: string[]
): Promise<[string, Camera]> {
  const [log, out] = [sandbox.path("log.csv"), sandbox.path("film")];
  const rows = [0, 100 + seconds].flatMap((time) => [
    `${time},1,a,0,0,2`,
    `${time},2,b,400,0,1`,
  ]);
  writeFileSync(log, ["time,id,type,x,y,target", ...rows].join("\n"));
  await run("eyebake", ["reel", log, "-o", out, "--from", "100", ...options]);
  return [
    pathToFileURL(`${out}/storyboard.html`).href,
    JSON.parse(readFileSync(`${out}/camera.json`, "utf8")) as Camera,
  ];
}

test("a shot's card seeks the film to it", () =>
  Sandbox.use(async (sandbox) => {
    const [url, camera] = await film(
      sandbox,
      20,
      ...["--size", "64x36", "--fps", "5", "--data", sandbox.path("cache")],
    );
    const { page, errors } = await visit(await launch(sandbox), url);
    const card = page.locator("article").nth(2);
    const shot = camera.shots[2] ?? assert.fail("There is no third shot.");
    const times = `${shot.film_start.toFixed(1)} to ${shot.film_end.toFixed(1)} s`;
    assert.ok((await card.innerText()).includes(times));

    await card.locator("figure").click();
    const video = page.locator("video");
    await eventually("the film to play", () =>
      video.evaluate((film: HTMLVideoElement) => film.played.length > 0),
    );
    const start = await video.evaluate((film: HTMLVideoElement) =>
      film.played.start(0),
    );
    assert.ok(
      Math.abs(start - shot.film_start) < 0.2,
      `It starts at ${start}.`,
    );
    assert.deepEqual(errors, []);
  }));

test("a strip of 80 shots can be used on a phone", () =>
  Sandbox.use(async (sandbox) => {
    const [url, camera] = await film(
      sandbox,
      420,
      "--camera-only",
      "--fps",
      "1",
    );
    assert.ok(camera.shots.length >= 80);
    const { page } = await visit(await launch(sandbox), url, {
      viewport: { width: 375, height: 667 },
      hasTouch: true,
    });
    assert.equal(await overflowsSideways(page), false);
    for (const link of await page.locator("nav a").all()) {
      const box = await link.boundingBox();
      assert.ok(box !== null && box.width >= 44 && box.height >= 44);
    }
    await page.locator("nav a").nth(77).tap();
    const top = (await page.locator("#shot78").boundingBox())?.y ?? -1;
    assert.ok(top > 44 && top < 200, `The card is at ${top}.`);
  }));
