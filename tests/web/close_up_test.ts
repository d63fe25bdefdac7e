// Looking closely at one unit: zoom, layers, players, headings and links.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TEAM_COLORS } from "../../viewer/team_colors";
import {
  launch,
  loaded,
  silhouette,
  unitShown,
  visit,
} from "../support/web/browser";
import { Sandbox, eventually } from "../support/web/farm";
import {
  type Pixels,
  changed,
  dominated,
  extent,
  pixelsOf,
  solid,
} from "../support/web/pixels";
import {
  TANK,
  WALKER,
  bake,
  reportUrl,
  sparseUnit,
  writeRoster,
} from "../support/web/roster";

/** The side of its squares, if that is what a picture is made of, or else 1. */
function squareSide(pixels: Pixels): number {
  const opaque = solid(pixels);
  const colors = new Map(
    opaque.map(({ x, y, color }) => [`${x} ${y}`, color.join()]),
  );
  const gcd = (a: number, b: number): number =>
    b === 0 ? Math.abs(a) : gcd(b, a % b);
  const [across, down] = (
    [
      [1, 0],
      [0, 1],
    ] as const
  ).map(([dx, dy]) => {
    const edges = opaque
      .filter(
        ({ x, y, color }) =>
          (colors.get(`${x - dx} ${y - dy}`) ?? color.join()) !== color.join(),
      )
      .map(({ x, y }) => dx * x + dy * y);
    return edges.reduce((side, edge) => gcd(side, edge - (edges[0] ?? 0)), 0);
  });
  return across === down ? (across ?? 1) : 1;
}

test("a unit's page", (t) =>
  Sandbox.use(async (sandbox) => {
    const roster = writeRoster(
      sandbox,
      { ...WALKER, eye_directions: 32 },
      { ...TANK, turret: "rider" },
      { ...WALKER, name: "rider", kind: "turret" },
      await sparseUnit(sandbox),
    );
    assert.equal(await bake(sandbox, roster, "eye,glb,report"), 0);
    const browser = await launch(sandbox, "--allow-file-access-from-files");
    const { page, errors } = await visit(browser, reportUrl(sandbox));
    const [art, eye, model] = [/^Art/, /^Eye level/, /^Model/].map((name) =>
      page.getByRole("img", { name }),
    );
    assert.ok(art && eye && model);
    const open = async (name: string, query = "") => {
      await page.goto("about:blank");
      await page.goto(`${reportUrl(sandbox)}#/unit/${name}${query}`);
      await unitShown(page, name);
    };
    const choose = async (menu: string, value: string) => {
      await page.getByLabel(menu, { exact: true }).selectOption(value);
      await loaded(page);
    };

    await t.test("fits what is drawn, in square pixels", async () => {
      for (const name of ["sparse", "walker"]) {
        await open(name);
        const pixels = await pixelsOf(art);
        const { top, bottom } = extent(solid(pixels));
        assert.ok(top > 0 && bottom < pixels.height, name);
        assert.ok(bottom - top > 0.5 * pixels.height, name);
        assert.ok(squareSide(pixels) >= 2, name);
      }
    });

    await t.test(
      "zooms and pans both pictures, by wheel, drag and key",
      async () => {
        const fitted = await pixelsOf(eye);
        await art.hover();
        await page.mouse.wheel(0, -300);
        await eventually(
          "the zoom",
          async () => squareSide(await pixelsOf(eye)) >= 2 * squareSide(fitted),
        );
        assert.equal(
          squareSide(await pixelsOf(art)),
          squareSide(await pixelsOf(eye)),
        );
        const before = extent(solid(await pixelsOf(eye)));
        await art.dragTo(art, {
          sourcePosition: { x: 200, y: 200 },
          targetPosition: { x: 230, y: 200 },
        });
        assert.equal(extent(solid(await pixelsOf(eye))).left, before.left + 30);
        await page.keyboard.press("Shift+ArrowRight");
        assert.equal(extent(solid(await pixelsOf(eye))).left, before.left - 10);
        await page.getByRole("button", { name: "Fit" }).click();
        assert.deepEqual(await pixelsOf(eye), fitted);
      },
    );

    await t.test("gives the player's colour as a game does", async () => {
      const stages = [art, eye];
      const plain = await Promise.all(stages.map(pixelsOf));
      const plainModel = await pixelsOf(model);
      await choose("Layer", "team");
      const masks = await Promise.all(stages.map(pixelsOf));
      await choose("Layer", "color");
      await choose("Player", "red");
      const red = TEAM_COLORS.get("red") ?? [0, 0, 0];
      for (const [index, stage] of stages.entries()) {
        const [before, mask, after] = [
          plain[index],
          masks[index],
          await pixelsOf(stage),
        ];
        assert.ok(before && mask && changed(before, after).length > 500);
        for (const { x, y, color } of solid(after)) {
          const at = 4 * (y * after.width + x);
          // The dot on the ground is no part of the unit.
          if (mask.data[at] !== mask.data[at + 2]) continue;
          const m: number = (mask.data[at] ?? 0) / 255;
          red.forEach((level, channel) => {
            const expected =
              (before.data[at + channel] ?? 0) * (1 - m + (m * level) / 255);
            assert.ok(
              Math.abs((color[channel] ?? 0) - expected) < 3,
              `at ${x}, ${y}`,
            );
          });
        }
      }
      assert.ok(dominated(changed(plainModel, await pixelsOf(model)), 0) > 0.6);
    });

    await t.test(
      "shows depth for the art and the result, nearer lighter",
      async () => {
        await open("walker", "?layer=depth&heading=180");
        for (const stage of [art, eye]) {
          const greys = solid(await pixelsOf(stage)).filter(
            ({ color: [r, , b] }) => r === b,
          );
          assert.ok(new Set(greys.map(({ color }) => color[0])).size > 50);
        }
        // The art is drawn from above, so the head is nearer than the feet.
        const body = solid(await pixelsOf(art)).map(({ color }) => color[2]);
        const mean = (levels: number[]) =>
          levels.reduce((a, b) => a + b) / levels.length;
        assert.ok(mean(body.slice(0, 2000)) > mean(body.slice(-2000)) + 20);
        await choose("Layer", "normal");
        await page
          .locator(".stage", { hasText: /^Art.*no normal sheet/ })
          .waitFor();
        assert.ok(dominated(solid(await pixelsOf(eye)), 2) > 0.2);
      },
    );

    await t.test("has each picture say its own heading", async () => {
      await open("sparse", "?heading=120");
      await page.getByText(/^Art\s*facing 90°/).waitFor();
      await page.getByText(/^Eye level\s*facing 120°/).waitFor();
    });

    await t.test("says that a blank pose is blank", async () => {
      await page.getByRole("button", { name: "Show pose 1" }).click();
      assert.equal(await page.getByText("This pose is blank.").count(), 2);
      await page.getByText("This pose has no model.").waitFor();
    });

    await t.test("plays a turret's animation on its hull", async () => {
      await open("tank");
      for (const stage of [art, eye, model]) {
        await page.getByLabel("Turret's pose").fill("0");
        const still = await silhouette(stage);
        await page.getByRole("button", { name: "Play" }).click();
        await eventually(
          "the turret to move",
          async () => (await silhouette(stage)).hash !== still.hash,
        );
        await page.getByRole("button", { name: "Play" }).click();
      }
    });

    await t.test(
      "has a link that carries heading, pose and layer",
      async () => {
        await open("walker");
        await page.getByLabel("Heading").fill("8");
        await page.getByLabel("Pose", { exact: true }).fill("1");
        await choose("Layer", "depth");
        await page.waitForURL(/heading=90&pose=1&layer=depth$/);
        const friend = await visit(browser, page.url());
        await unitShown(friend.page, "walker");
        assert.equal(
          await friend.page.getByLabel("Layer", { exact: true }).inputValue(),
          "depth",
        );
        assert.deepEqual(
          await silhouette(friend.page.getByRole("img", { name: "Eye level" })),
          await silhouette(eye),
        );
        await open(
          "walker",
          "?heading=x&pose=-7.5&layer=../x&team=%00&aim=1e99",
        );
        assert.ok((await silhouette(eye)).pixels > 2000);
      },
    );

    await t.test(
      "has a visible label on each menu, and has had no error",
      async () => {
        const labels = await page
          .locator("select")
          .evaluateAll((menus: HTMLSelectElement[]) =>
            menus.map(({ labels }) => labels[0]?.innerText),
          );
        assert.deepEqual(labels, ["Layer", "Player", "Backdrop"]);
        assert.deepEqual(errors, []);
      },
    );
  }));
