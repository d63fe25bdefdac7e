// The farm's page while its server is away, and after.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  launch,
  silhouette,
  title,
  unitShown,
  visit,
} from "../support/web/browser";
import { Farm, Sandbox, eventually, stop } from "../support/web/farm";
import { TURRET, writeRoster } from "../support/web/roster";

test("a farm that does not answer", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox);
    farm.addWorker();
    const units = Array.from({ length: 12 }, (_, index) => ({
      ...TURRET,
      name: `unit${index}`,
      tilt: 40,
      eye_directions: 4,
    }));
    const batch = await farm.bake(
      writeRoster(sandbox, ...units),
      "--outputs",
      "glb,report",
    );
    const { page } = await visit(
      await launch(sandbox),
      `${farm.url}/#/batch/${batch}`,
      {
        viewport: { width: 600, height: 700 },
        reducedMotion: "reduce",
      },
    );
    const banner = page.getByText("The farm is not answering");
    const told = async () => {
      await banner.waitFor();
      assert.equal(await page.title(), "Not answering · eyebake");
    };
    const recovered = async () => {
      await banner.waitFor({ state: "detached" });
      assert.doesNotMatch(await page.title(), /Not answering/);
      assert.doesNotMatch(
        await page.locator("main").innerText(),
        /fetch$|Failed to/,
      );
    };

    await t.test("leaves no card empty for good", async () => {
      await title(page, "done");
      await stop(farm.server);
      const card = page.locator(".card canvas").last();
      await page.locator(".card").last().scrollIntoViewIfNeeded();
      await told();
      await farm.restart();
      await recovered();
      await eventually(
        "the card's picture",
        async () => (await silhouette(card)).pixels > 200,
      );
    });

    await t.test("opens a unit that was clicked meanwhile", async () => {
      await stop(farm.server);
      await page.getByRole("heading", { name: "unit11" }).click();
      await told();
      await farm.restart();
      await unitShown(page, "unit11");
      await recovered();
      assert.ok(
        (await silhouette(page.getByRole("img", { name: "Model" }))).pixels >
          1000,
      );
    });

    await t.test("is told of on every screen when it is paused", async () => {
      for (const [route, heading] of [
        ["", "Idle"],
        [`batch/${batch}`, "done"],
        [`batch/${batch}/unit/unit0`, "unit0"],
        [`batch/${batch}/parade`, "Parade ground"],
        ["nowhere", "Not found"],
      ] as const) {
        await page.goto(`${farm.url}/#/${route}`);
        await title(page, heading);
        farm.server.kill("SIGSTOP");
        await told().finally(() => farm.server.kill("SIGCONT"));
        await recovered();
      }
    });
  }));
