// What the report tells an artist to fix, from one bake to the next.

import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { findings } from "../../viewer/findings";
import { needsLook, verdictOf } from "../../viewer/verdict";
import { launch, shows, tile, unitShown, visit } from "../support/web/browser";
import { Farm, Sandbox, eventually } from "../support/web/farm";
import {
  ASKEW,
  DEPOT,
  DOOMED,
  type UnitKeys,
  WALKER,
  bake,
  bakedUnit,
  oversizeUnit,
  reportUrl,
  sparseUnit,
  writeRoster,
} from "../support/web/roster";

const SOUND: UnitKeys = { ...WALKER, name: "alpha", poses: [0] };
/** Its axis is beside its pivot, which eyebake deals with. */
const NOTED: UnitKeys = { ...SOUND, name: "aside", pivot: [62, 68] };

test("what to fix", (t) =>
  Sandbox.use(async (sandbox) => {
    const others = [NOTED, ASKEW, DEPOT, await sparseUnit(sandbox)];
    const bakeWith = (alpha: UnitKeys) =>
      bake(sandbox, writeRoster(sandbox, alpha, ...others), "eye,report");
    assert.equal(await bakeWith(SOUND), 0);
    const url = reportUrl(sandbox);
    const { page, errors } = await visit(await launch(sandbox), url);
    const toFix = page.locator(".panel", { hasText: "What to fix" });
    const listed = () => toFix.getByRole("link").allTextContents();
    const cards = () => page.locator(".card:visible h3").allTextContents();
    const expectFailure = async (name: string, ...texts: RegExp[]) => {
      await page.goto(url);
      await shows(tile(page, "Units failed"), "1");
      assert.equal((await listed())[0], name);
      assert.equal((await cards())[0], name);
      const entry = await toFix.locator(".notice.bad").innerText();
      await toFix.getByRole("link", { name }).click();
      await unitShown(page, name);
      for (const text of texts) {
        assert.match(entry, text);
        await page.locator(".notice.bad", { hasText: text }).waitFor();
      }
    };

    await t.test(
      "comes worst first, with a cause and a key for each",
      async () => {
        const byQuality = [SOUND, ...others]
          .map(({ name }) => bakedUnit(sandbox, name))
          .sort((a, b) => (a.quality ?? 1) - (b.quality ?? 1))
          .map(({ name }) => name);
        assert.deepEqual(await cards(), byQuality);
        assert.deepEqual(
          await listed(),
          byQuality.filter((name) => ["askew", "sparse"].includes(name)),
        );
        for (const entry of await toFix.locator(".notice").all())
          assert.ok((await entry.locator("code").count()) > 0);
        await toFix
          .locator(".notice", { hasText: /sparse.*few directions/ })
          .waitFor();
        assert.doesNotMatch(await page.locator("main").innerText(), /`/);
        assert.ok(
          await toFix.evaluate((panel) =>
            [...panel.querySelectorAll("div")].every(
              (box) => box.scrollHeight <= box.clientHeight,
            ),
          ),
          "nothing is hidden in a box that scrolls",
        );
      },
    );

    await t.test("has a unit of low quality even without a warning", () => {
      const depot = bakedUnit(sandbox, "depot");
      const poses = depot.poses.map((pose) => ({ ...pose, quality: 0.85 }));
      const poor = { ...depot, poses, quality: 0.85 };
      assert.deepEqual(
        [depot, poor].map((unit) => needsLook(verdictOf(unit))),
        [false, true],
      );
      assert.match(findings(poor)[0]?.text ?? "", /`wall_height`.*`retouch`/);
    });

    await t.test("keeps notes apart", async () => {
      assert.equal(bakedUnit(sandbox, NOTED.name).notes?.length, 1);
      await page.getByText("Found and dealt with").click();
      await page
        .locator("details")
        .getByRole("link", { name: NOTED.name })
        .waitFor();
    });

    await t.test("filters and orders the units", async () => {
      await page.getByLabel("Show").selectOption("with warnings");
      const warned = await cards();
      assert.ok(warned.includes(ASKEW.name) && !warned.includes(SOUND.name));
      await page.getByLabel("Show").selectOption("all");
      await page.getByLabel("Order").selectOption("by name");
      assert.deepEqual(await cards(), [
        "alpha",
        "aside",
        "askew",
        "depot",
        "sparse",
      ]);
    });

    await t.test(
      "keeps the search and the scroll position on the way back",
      async () => {
        await page.setViewportSize({ width: 600, height: 500 });
        await page.getByRole("searchbox").fill("as");
        const card = page.locator(".card", { hasText: "askew" });
        const scroll = () => page.evaluate(() => scrollY);
        for (const goBack of [
          () => page.goBack(),
          () => page.getByRole("link", { name: "All units" }).click(),
        ]) {
          await card.evaluate((element) =>
            element.scrollIntoView({ block: "center" }),
          );
          const before = await scroll();
          assert.ok(before > 300);
          await card.dispatchEvent("click");
          await unitShown(page, "askew");
          await goBack();
          assert.equal(await page.getByRole("searchbox").inputValue(), "as");
          assert.deepEqual(await cards(), ["aside", "askew"]);
          await eventually(
            "the old place",
            async () => (await scroll()) === before,
          );
        }
        await page.setViewportSize({ width: 1280, height: 800 });
      },
    );

    await t.test(
      "puts a unit whose earlier bake was kept at its head",
      async () => {
        assert.equal(await bakeWith({ ...DOOMED, name: "alpha" }), 1);
        await expectFailure("alpha", /depth_per_pixel/, /an earlier bake/);
      },
    );

    await t.test("and one whose sheet is too large", async () => {
      const vast = {
        ...WALKER,
        name: "alpha",
        eye_scale: 8,
        eye_directions: 128,
      };
      assert.equal(await bakeWith(vast), 2);
      await expectFailure("alpha", /eye_scale/, /an earlier bake/);
    });

    await t.test("and a new one that is refused before any job", async () => {
      const lost = { ...SOUND, name: "lost", color: "nowhere.png" };
      assert.equal(await bakeWith(SOUND), 0);
      const roster = writeRoster(sandbox, SOUND, ...others, lost);
      assert.equal(await bake(sandbox, roster, "eye,report"), 2);
      await expectFailure("lost", /nowhere\.png/);
    });

    await t.test("and each that shares a faulty file", async () => {
      writeFileSync(sandbox.path("offsets.csv"), "no offsets\n");
      const hull = {
        ...SOUND,
        turret: "sparse",
        turret_offsets: sandbox.path("offsets.csv"),
      };
      const roster = writeRoster(
        sandbox,
        hull,
        { ...hull, name: "twin" },
        ...others,
      );
      assert.equal(await bake(sandbox, roster, "eye,report"), 2);
      await page.goto(url);
      await shows(tile(page, "Units failed"), "2");
    });

    await t.test("and one that fails whole in its first bake", async () => {
      const roster = writeRoster(
        sandbox,
        SOUND,
        ...others,
        await oversizeUnit(sandbox),
      );
      assert.equal(await bake(sandbox, roster, "eye,report"), 1);
      await expectFailure("beam", /assembly: .*eye_directions/);
    });

    await t.test("forgets a failure once it is mended", async () => {
      assert.equal(await bakeWith(SOUND), 0);
      await page.goto(url);
      await shows(tile(page, "Units failed"), "0");
      assert.equal(await page.locator(".notice.bad").count(), 0);
    });

    await t.test("tells of a unit that an edited file holds back", async () => {
      appendFileSync(sandbox.path("out/alpha/eye/color.png"), "painted");
      assert.equal(await bakeWith({ ...SOUND, eye_tilt: 12 }), 1);
      await expectFailure("alpha", /--force/, /an earlier bake/);
    });

    await t.test("tells of a unit of which nothing was baked", async () => {
      const farm = await Farm.start(sandbox);
      const batch = String(
        await farm.submit(writeRoster(sandbox, { ...SOUND, name: "omega" })),
      );
      await farm.client("cancel", batch);
      await assert.rejects(
        farm.client("fetch", batch, "-o", sandbox.path("out")),
      );
      await expectFailure("omega", /ended before this unit was finished/);
      assert.deepEqual(errors, []);
    });
  }));
