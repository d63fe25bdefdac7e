// The parade ground, in the report on disk.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { formUp } from "../../viewer/parade/formation";
import {
  launch,
  loaded,
  title,
  unitShown,
  visit,
} from "../support/web/browser";
import { Sandbox, eventually } from "../support/web/farm";
import { changed, dominated, extent, pixelsOf } from "../support/web/pixels";
import {
  DEPOT,
  DOOMED,
  FLYER,
  TANK,
  TURRET,
  WALKER,
  bake,
  bakedUnit,
  reportUrl,
  writeRoster,
} from "../support/web/roster";

/** It starts with nothing playing, and is small enough to draw in software. */
const STILL = {
  reducedMotion: "reduce",
  viewport: { width: 800, height: 650 },
  offline: true,
} as const;
const EYE_HEIGHT = 1.7;

function field(page: Page) {
  return page.getByRole("application", { name: "Parade ground" });
}

function place(page: Page, key: string): number {
  return Number(new URLSearchParams(page.url().split("?")[1]).get(key) ?? NaN);
}

/** Repeats `action` until the address shows that `key` has gone that way. */
async function moves(
  page: Page,
  key: string,
  sign: 1 | -1,
  action: () => Promise<void>,
): Promise<void> {
  const before = place(page, key);
  await action();
  await eventually(`${key} to change`, () =>
    Promise.resolve(Math.abs(place(page, key) - before) > 0),
  );
  assert.equal(Math.sign(place(page, key) - before), sign, key);
}

/** Draws the field again, and gives the triangles of each call that it made. */
function drawsOfAFrame(page: Page, withUnits: boolean): Promise<number[]> {
  return page.evaluate(async (all) => {
    const counts: number[] = [];
    const gl = document.querySelector("canvas")?.getContext("webgl2");
    if (!gl) throw new Error("There is no WebGL.");
    const draw = gl.drawElements.bind(gl);
    gl.drawElements = (mode, count, type, offset) => {
      counts.push(count / 3);
      const program = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram;
      if (all || !gl.getUniformLocation(program, "teamMask"))
        draw(mode, count, type, offset);
    };
    document.querySelectorAll("select")[1]?.dispatchEvent(new Event("change"));
    for (let frame = 0; frame < 4; frame++)
      await new Promise(requestAnimationFrame);
    return counts;
  }, withUnits);
}

/** Of a .glb's first mesh. */
function trianglesOf(file: string): number {
  const bytes = readFileSync(file);
  const { meshes, accessors } = JSON.parse(
    bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)),
  ) as {
    meshes: { primitives: { indices: number }[] }[];
    accessors: { count: number }[];
  };
  return (accessors[meshes[0]?.primitives[0]?.indices ?? -1]?.count ?? 0) / 3;
}

test("no two units overlap, and buildings stand at the back", () => {
  for (const count of [1, 2, 3, 7, 100]) {
    const footprints = Array.from({ length: count }, (_, index) => ({
      radius: 0.5 + ((index * 7) % 11),
      building: index % 9 === 4,
    }));
    const { places } = formUp(footprints);
    footprints.forEach((one, a) =>
      footprints.forEach((other, b) => {
        const [p, q] = [places[a], places[b]];
        assert.ok(p && q);
        if (a !== b)
          assert.ok(
            Math.hypot(p.x - q.x, p.z - q.z) > one.radius + other.radius,
          );
        if (one.building && !other.building) assert.ok(p.z <= q.z);
      }),
    );
  }
});

test("the parade ground", (t) =>
  Sandbox.use(async (sandbox) => {
    const roster = writeRoster(
      sandbox,
      TANK,
      TURRET,
      WALKER,
      FLYER,
      DEPOT,
      DOOMED,
    );
    assert.equal(await bake(sandbox, roster, "glb,report"), 1);
    const browser = await launch(sandbox);
    const { page, errors, requests } = await visit(
      browser,
      reportUrl(sandbox),
      STILL,
    );
    const nameplate = page.locator(".nameplate");
    const goTo = async (name: string) => {
      await page.getByLabel("Go to").selectOption(name);
      await nameplate.getByRole("link", { name, exact: true }).waitFor();
    };
    const open = async (query: string) => {
      await page.goto("about:blank");
      await page.goto(`${reportUrl(sandbox)}#/parade?${query}`);
      await title(page, "Parade ground");
      await loaded(page);
    };

    await t.test("holds every unit, and names one that it cannot", async () => {
      await page.getByRole("link", { name: "Walk the parade ground" }).click();
      await title(page, "Parade ground");
      await loaded(page);
      assert.deepEqual(
        await page.getByLabel("Go to").locator("option").allTextContents(),
        ["the entrance", "depot", "flyer", "tank", "walker"],
      );
      assert.match(
        await page.locator(".notice").innerText(),
        /^doomed is not on the field/,
      );
    });

    await t.test("has them at true scale", async () => {
      for (const name of ["walker", "depot", "flyer"]) {
        await goTo(name);
        const metres = Number(
          /([\d.]+) m tall/.exec(await nameplate.innerText())?.[1],
        );
        const [, top = 0, , bottom = 0] =
          bakedUnit(sandbox, name).eye?.bounds?.[0] ?? [];
        // The sheet is drawn from a little above, which adds to its height.
        const pixels = 16 * metres;
        assert.ok(
          pixels <= bottom - top + 2 && pixels > bottom - top - 14,
          name,
        );
      }
    });

    await t.test("paints them in a player's colour", async () => {
      for (const name of ["tank", "depot"]) {
        await goTo(name);
        await page.getByLabel("Player").selectOption("red");
        const red = await pixelsOf(field(page));
        await page.getByLabel("Player").selectOption("blue");
        const blue = await pixelsOf(field(page));
        assert.ok(changed(red, blue).length > 300, name);
        assert.ok(dominated(changed(blue, red), 0) > 0.7, name);
        for (const { x, y, color } of changed(red, blue)) {
          const [r = 0, , b = 0] = red.data.subarray(4 * (y * red.width + x));
          assert.ok(color[0] < r && color[2] > b, `${name} at ${x}, ${y}`);
        }
      }
    });

    await t.test("plays their animations", async () => {
      await goTo("walker");
      const still = await pixelsOf(field(page));
      await eventually("the walker's next pose", async () => {
        await page.getByRole("button", { name: "Play" }).click();
        await page.getByRole("button", { name: "Play" }).click();
        return changed(still, await pixelsOf(field(page))).length > 5000;
      });
    });

    await t.test("is walked by keyboard and by mouse", async () => {
      await open("x=0&z=12&yaw=10&pitch=0");
      const press = (key: string) => () =>
        page.keyboard.press(key, { delay: 300 });
      await moves(page, "z", -1, press("w"));
      await moves(page, "x", 1, press("d"));
      await moves(page, "yaw", 1, press("ArrowRight"));
      await moves(page, "y", 1, press("e"));
      await moves(page, "pitch", 1, () =>
        field(page).dragTo(field(page), {
          sourcePosition: { x: 400, y: 200 },
          targetPosition: { x: 400, y: 150 },
        }),
      );
      await open("x=0&z=12&yaw=0");
      await field(page).hover();
      await moves(page, "z", -1, () => page.mouse.wheel(0, -100));
    });

    await t.test(
      "stops a walker at a tank, and lets one pass under a flyer",
      async () => {
        const advance = async (name: string) => {
          await open(`at=${name}`);
          await eventually("the place", () =>
            Promise.resolve(!page.url().includes("at=")),
          );
          const [x, z] = [place(page, "x"), place(page, "z")];
          await field(page).hover();
          await moves(page, "z", -1, () => page.mouse.wheel(0, -600));
          return Math.hypot(x - place(page, "x"), z - place(page, "z"));
        };
        assert.ok((await advance("flyer")) > 11);
        assert.ok((await advance("tank")) < 9);
      },
    );

    await t.test("is walked by touch", async () => {
      const phone = await visit(
        browser,
        `${reportUrl(sandbox)}#/parade?x=0&z=12&yaw=10`,
        {
          ...STILL,
          viewport: { width: 390, height: 780 },
          hasTouch: true,
        },
      );
      await loaded(phone.page);
      const session = await phone.page.context().newCDPSession(phone.page);
      const swipe =
        (selector: string, right: number, down: number) => async () => {
          const box = await phone.page.locator(selector).boundingBox();
          assert.ok(box);
          const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
          await session.send("Input.dispatchTouchEvent", {
            type: "touchStart",
            touchPoints: [{ x, y }],
          });
          await session.send("Input.dispatchTouchEvent", {
            type: "touchMove",
            touchPoints: [{ x: x + right, y: y + down }],
          });
          await pixelsOf(field(phone.page));
          await session.send("Input.dispatchTouchEvent", {
            type: "touchEnd",
            touchPoints: [],
          });
        };
      await moves(phone.page, "z", -1, swipe(".stick", 0, -60));
      await moves(phone.page, "yaw", 1, swipe("canvas", 60, 0));
      await phone.page.close();
    });

    await t.test("is linked with each unit's page", async () => {
      await page.goto(`${reportUrl(sandbox)}#/unit/tank_turret`);
      await page
        .getByRole("link", { name: "See it on the parade ground" })
        .click();
      await nameplate.getByRole("link", { name: "tank" }).click();
      await unitShown(page, "tank");
      assert.deepEqual(errors, []);
      assert.deepEqual(
        requests.filter((url) => !/^(file|blob):/.test(url)),
        [],
      );
    });
  }));

test("a unit's feet are on the ground, and a flyer is over it", () =>
  Sandbox.use(async (sandbox) => {
    const browser = await launch(sandbox);
    const DISTANCE = 25;
    const focal = (height: number) =>
      height / 2 / Math.tan((25 * Math.PI) / 180);
    for (const [unit, least, most] of [
      [{ ...WALKER, poses: [0] }, -0.4, 0.2],
      [DEPOT, -0.4, 0.2],
      [FLYER, 5, 7],
    ] as const) {
      assert.equal(
        await bake(sandbox, writeRoster(sandbox, unit), "glb,report"),
        0,
      );
      const { page } = await visit(browser, "about:blank", STILL);
      await page.goto(
        `${reportUrl(sandbox)}#/parade?x=0&z=${DISTANCE}&pitch=0`,
      );
      await title(page, "Parade ground");
      await loaded(page);
      const withUnit = await pixelsOf(field(page));
      await drawsOfAFrame(page, false);
      const { bottom } = extent(changed(await pixelsOf(field(page)), withUnit));
      const below = (bottom - withUnit.height / 2) / focal(withUnit.height);
      const height = EYE_HEIGHT - below * (DISTANCE + 3);
      assert.ok(
        height > least && height < most,
        `${unit.name} is ${height} m up`,
      );
      await page.close();
    }
  }));

test("a hundred units cost two draws each, and the far ones are coarse", (t) =>
  Sandbox.use(async (sandbox) => {
    const UNITS = 100;
    const units = Array.from({ length: UNITS }, (_, index) => ({
      ...TURRET,
      name: `unit${index}`,
      kind: "ground",
      tilt: 40,
      eye_directions: 1,
    }));
    assert.equal(
      await bake(sandbox, writeRoster(sandbox, ...units), "glb,report"),
      0,
    );
    const { page, errors } = await visit(
      await launch(sandbox),
      `${reportUrl(sandbox)}#/parade`,
      STILL,
    );
    await loaded(page);
    assert.equal(await page.locator(".notice").count(), 0);
    await pixelsOf(field(page));
    const draws = await drawsOfAFrame(page, true);
    const triangles = draws.reduce((sum, count) => sum + count, 0);
    const finest = trianglesOf(sandbox.path("out/unit0/pose_000.glb"));
    t.diagnostic(
      `${draws.length} draws, ${triangles} triangles; a unit has ${finest}`,
    );
    assert.ok(
      triangles < (draws.length * finest) / 3,
      `${triangles} triangles`,
    );
    assert.ok(
      draws.length > UNITS / 2 && draws.length <= 2 * UNITS + 10,
      `${draws.length} draws`,
    );
    assert.deepEqual(errors, []);
  }));
