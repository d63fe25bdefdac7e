// OUT/index.html of a real bake, opened from disk.

import assert from "node:assert/strict";
import {
  appendFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { type Unit, unseenShare } from "../../viewer/unit";
import {
  launch,
  overflowsSideways,
  silhouette,
  smallTargets,
  unitShown,
  unlikeShare,
  visit,
} from "../support/web/browser";
import { Sandbox, eventually } from "../support/web/farm";
import {
  DOOMED,
  TANK,
  TURRET,
  WALKER,
  bake,
  writeRoster,
} from "../support/web/roster";

/** Each of these characters means something in a URL or in HTML. */
const ODD_NAME = "élan #2 & 50% 'x'";
const MARKUP = "</script><!--<script><img src=x onerror=alert(1)>";

function pictures(page: Page) {
  return Promise.all(
    ["Art", "Eye level"].map((name) =>
      silhouette(page.getByRole("img", { name, exact: true })),
    ),
  );
}

async function bakeAndMove(sandbox: Sandbox): Promise<string> {
  const roster = writeRoster(sandbox, TANK, TURRET, DOOMED, {
    ...WALKER,
    name: ODD_NAME,
  });
  appendFileSync(roster, `\nanimations = { "${MARKUP}" = [0, 2] }\n`);
  assert.equal(await bake(sandbox, roster, "eye,glb,report"), 1);
  // The folder must work wherever it is copied to.
  renameSync(sandbox.path("out"), sandbox.path("moved here"));
  return sandbox.path("moved here");
}

test("the report", (t) =>
  Sandbox.use(async (sandbox) => {
    const out = await bakeAndMove(sandbox);
    const url = pathToFileURL(`${out}/index.html`).href;
    // Without the flag, not even a test may read a canvas that shows a file.
    const browser = await launch(sandbox, "--allow-file-access-from-files");
    const { page, errors, requests } = await visit(browser, url, {
      offline: true,
    });
    const open = async (name: string) => {
      await page.getByRole("link", { name: "eyebake" }).click();
      await page.getByRole("heading", { name, exact: true, level: 3 }).click();
      await unitShown(page, name);
    };

    await t.test(
      "lists each unit with its pictures, and what to fix",
      async () => {
        assert.equal(await page.locator(".card").count(), 4);
        await page
          .locator(".notice.bad", {
            hasText: /doomed.*pose 0.*depth_per_pixel/,
          })
          .waitFor();
        for (const canvas of await page
          .locator(".card", { hasText: ODD_NAME })
          .locator("canvas")
          .all()) {
          await canvas.scrollIntoViewIfNeeded();
          await eventually(
            "a card's picture",
            async () => (await silhouette(canvas)).pixels > 200,
          );
        }
        await page.getByRole("searchbox").fill("TANK");
        assert.equal(await page.locator(".card:visible").count(), 2);
      },
    );

    await t.test("turns both pictures by key and by drag", async () => {
      await open("tank");
      const before = await pictures(page);
      await page.getByRole("group", { name: "Turntable" }).press("ArrowLeft");
      (await pictures(page)).forEach((after, index) => {
        assert.ok(after.pixels > 2000);
        assert.notEqual(after.hash, before[index]?.hash);
      });
      await page.keyboard.press("ArrowRight");
      assert.deepEqual(await pictures(page), before);

      const art = page.getByRole("img", { name: "Art", exact: true });
      await art.dragTo(art, {
        sourcePosition: { x: 200, y: 200 },
        targetPosition: { x: 80, y: 200 },
      });
      assert.equal(
        await page.getByLabel("Heading").getAttribute("aria-valuetext"),
        "225°",
      );
      // The art stores no such direction, so it is the first one mirrored.
      const [mirrored] = await pictures(page);
      assert.notEqual(mirrored?.hash, before[0]?.hash);
      assert.ok(
        Math.abs((mirrored?.pixels ?? 0) / (before[0]?.pixels ?? 0) - 1) < 0.02,
      );
    });

    await t.test("puts the turret on top of the hull", async () => {
      const [, whole] = await pictures(page);
      await page.getByRole("button", { name: "Turret" }).click();
      const [, hull] = await pictures(page);
      assert.ok(
        whole &&
          hull &&
          whole.top < hull.top - 10 &&
          whole.pixels > hull.pixels,
      );
    });

    await t.test(
      "gives the tilt curve and the unseen share of unit.json",
      async () => {
        const unit = JSON.parse(
          readFileSync(`${out}/tank/unit.json`, "utf8"),
        ) as Unit;
        const curve = await page
          .getByLabel("Tilt curve")
          .locator("path.area")
          .getAttribute("d");
        assert.equal(
          curve?.split("L").length,
          unit.calibration.tilt_curve.length,
        );
        await page
          .getByText(`1 pose · ${Math.round(100 * unseenShare(unit))}% unseen`)
          .waitFor();
      },
    );

    await t.test("plays an animation, whose name stays text", async () => {
      await open(ODD_NAME);
      const [, still] = await pictures(page);
      await page.getByLabel("Animation").selectOption({ label: MARKUP });
      await eventually(
        "the next pose",
        async () => (await pictures(page))[1]?.hash !== still?.hash,
      );
      await page.getByRole("button", { name: "Show pose 0" }).click();
      assert.deepEqual((await pictures(page))[1], still);
      assert.equal(await page.locator("img").count(), 0);
    });

    await t.test("fits a phone, and remembers its theme", async () => {
      await page.setViewportSize({ width: 360, height: 740 });
      assert.equal(await overflowsSideways(page), false);
      assert.deepEqual(await smallTargets(page), []);
      const background = () =>
        page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const light = await background();
      await page.getByRole("button", { name: "Dark theme" }).click();
      await page.reload();
      assert.notEqual(await background(), light);
    });

    await t.test(
      "has had no error, and has asked for nothing but files",
      () => {
        assert.deepEqual(errors, []);
        assert.deepEqual(
          requests.filter((request) => !/^(blob:)?file:/.test(request)),
          [],
        );
      },
    );

    await t.test("draws the same in a browser without the flag", async () => {
      const shots = [];
      for (const each of [browser, await launch(sandbox)]) {
        const visitor = await visit(each, `${url}#/unit/tank`);
        await unitShown(visitor.page, "tank");
        shots.push(await visitor.page.locator(".stages").screenshot());
        assert.deepEqual(visitor.errors, []);
      }
      const share = await unlikeShare(page, shots);
      // The tank alone covers a tenth of them.
      assert.ok(share < 0.002, `${share} of the pixels differ`);
    });

    await t.test(
      "shows the model from disk, and links to the files",
      async () => {
        const visitor = await visit(
          await launch(sandbox),
          `${url}#/unit/${encodeURIComponent(ODD_NAME)}`,
          { offline: true },
        );
        await unitShown(visitor.page, ODD_NAME);
        const model = visitor.page.getByRole("img", { name: "Model" });
        const first = await silhouette(model);
        assert.ok(first.pixels > 5000);
        await visitor.page.getByRole("button", { name: "Show pose 1" }).click();
        const second = await silhouette(model);
        assert.notEqual(second.hash, first.hash);
        assert.ok(
          Math.abs(second.pixels / first.pixels - 1) < 0.25,
          "one pose at a time",
        );
        assert.deepEqual(visitor.errors, []);

        const files = await visitor.page
          .locator(".files a")
          .evaluateAll((links: HTMLAnchorElement[]) =>
            links.map(({ href }) => href),
          );
        assert.ok(files.every((href) => existsSync(new URL(href))));
        for (const name of ["unit.glb", "pose_001.glb", "eye/color.png"])
          assert.ok(
            files.some((href) => href.endsWith(name)),
            name,
          );
      },
    );

    await t.test("says why a stage is empty", async () => {
      rmSync(`${out}/tank_turret/report/scripts`, { recursive: true });
      const visitor = await visit(browser, `${url}#/unit/tank_turret`);
      await visitor.page
        .getByText(/The model cannot be shown: .* is missing/)
        .waitFor();
      await visitor.page.goto(`${url}#/unit/doomed`);
      await unitShown(visitor.page, "doomed");
      assert.equal(
        await visitor.page.getByText("This pose failed.").count(),
        2,
      );
    });

    await t.test("names a picture that is missing", async () => {
      rmSync(`${out}/tank/eye/color.png`);
      const visitor = await visit(browser, `${url}#/unit/tank`);
      await visitor.page.getByText("tank/eye/color.png is missing").waitFor();
    });
  }));
