// The main paths of the report and of the farm's page, in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Farm, Sandbox, eventually, stop } from "../support/web/farm";
import { Firefox } from "../support/web/firefox";
import {
  DOOMED,
  TANK,
  TURRET,
  reportUrl,
  writeRoster,
} from "../support/web/roster";

const EYE = '//canvas[@aria-label="Eye level"]';
const MODEL = '//canvas[starts-with(@aria-label, "Model")]';
const FIELD = '//canvas[@role="application"]';
const ARROW_LEFT = "\uE012";
/** A PNG of a backdrop alone is smaller. */
const DRAWN_BYTES = 15_000;

const withText = (tag: string, text: string) =>
  `//${tag}[contains(., "${text}")]`;

test("Firefox", (t) =>
  Sandbox.use(async (sandbox) => {
    const farm = await Farm.start(sandbox);
    farm.addWorker();
    const batch = await farm.bake(
      writeRoster(sandbox, TANK, TURRET, DOOMED),
      "--outputs",
      "eye,glb,report",
    );
    await assert.rejects(
      farm.client("fetch", String(batch), "-o", sandbox.path("out")),
    );
    const firefox = await Firefox.launch(sandbox);
    const settled = async () => {
      await firefox.find('//main[not(.//*[@aria-busy="true"])]');
      assert.deepEqual(
        await firefox.evaluate(() =>
          [...document.querySelectorAll(".stage .message")]
            .map((each) => each.textContent)
            .filter(Boolean),
        ),
        [],
      );
    };
    const changes = async (path: string, action: () => Promise<void>) => {
      const before = await firefox.shoot(path);
      assert.ok(before.length > DRAWN_BYTES, path);
      await action();
      await settled();
      await eventually(
        `${path} to change`,
        async () => !before.equals(await firefox.shoot(path)),
      );
    };

    for (const [name, url] of [
      ["the report", reportUrl(sandbox)],
      ["the farm's page", `${farm.url}/#/batch/${batch}`],
    ] as const) {
      await t.test(
        `shows a unit of ${name}, and goes back to the search`,
        async () => {
          await firefox.goto(url);
          await firefox.find(withText("code", "depth_per_pixel"));
          await firefox.type('//input[@type="search"]', "tank");
          await firefox.click('//h3[.="tank"]');
          await firefox.find(EYE);
          await settled();
          await changes(EYE, () =>
            firefox.type('//*[@role="group"]', ARROW_LEFT),
          );
          await changes(EYE, () =>
            firefox.click('//button[@aria-label="Zoom in"]'),
          );
          await changes(EYE, () => firefox.click('//option[@value="red"]'));
          await changes(MODEL, () => firefox.click('//option[@value="blue"]'));
          await changes(MODEL, () => firefox.type(MODEL, ARROW_LEFT));
          await changes(EYE, () => firefox.click('//option[@value="depth"]'));
          await eventually("the link", () =>
            firefox.evaluate(() => location.hash.includes("layer=depth")),
          );
          await firefox.back();
          await firefox.find('//input[@value="tank"]');
        },
      );

      await t.test(`walks the parade ground of ${name}`, async () => {
        await firefox.click(withText("a", "Walk the parade ground"));
        await firefox.find(FIELD);
        await settled();
        await firefox.click('//button[.="Play"]');
        await firefox.click('//option[@value="tank"]');
        await firefox.find(withText('p[@class="nameplate"]', "tank"));
        await changes(FIELD, () => firefox.type(FIELD, "s"));
      });
    }

    await t.test("says that the farm is away, and recovers", async () => {
      await firefox.goto(farm.url);
      await firefox.find(withText("h2", "Batches"));
      await stop(farm.server);
      await firefox.find(withText("p", "The farm is not answering"));
      await farm.restart();
      await firefox.find('//p[@class="outage" and .=""]');
    });
  }));
