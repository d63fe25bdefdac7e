// three.js draws whole units, and runs the manual's code for team colour.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { launch, visit } from "../support/web/browser";
import { Sandbox } from "../support/web/farm";
import type { Seen } from "./in_three";

const out = process.env["EYEBAKE_OUT"] ?? "";
const snippets = [
  ...readFileSync("docs/models.md", "utf8").matchAll(/```js\n(.*?)```/gs),
].map(([, code = ""]) => code);

function near(value: number, wanted: number): void {
  assert.ok(Math.abs(value - wanted) < 0.15, `${value} is not ${wanted}`);
}

void test("three.js draws the units in place, and in a player's colour", () =>
  Sandbox.use(async (sandbox) => {
    const { page, errors } = await visit(await launch(sandbox), "about:blank");
    const bundle = [
      "tests/outputs/in_three.ts",
      "--bundle",
      "--log-level=error",
    ];
    await page.addScriptTag({
      content: execFileSync("esbuild", bundle, {
        encoding: "utf8",
        maxBuffer: 1 << 24,
      }),
    });
    const see = (unit: string, seconds = 0, snippet = ""): Promise<Seen> =>
      page.evaluate((shot) => window.see(shot), {
        file: readFileSync(join(out, unit, "unit.glb"), "base64"),
        seconds,
        snippet,
      });

    // The ray caster's walker is 114 px tall, and carries its gun ahead of it.
    const walker = await see("walker");
    assert.deepEqual(walker.clips, ["walk-loop"]);
    assert.equal(walker.poses, 1);
    near(walker.bottom, 0);
    near(walker.top, 114 / 16);
    assert.ok(walker.front > -1.3 * walker.back);
    assert.equal(walker.green, 0);
    const striding = await see("walker", 0.25);
    assert.equal(striding.poses, 1);
    near(striding.bottom, 0);
    assert.ok(striding.top > walker.top, "it rises as it steps");

    assert.equal(snippets.length, 2);
    const shares: number[] = [];
    for (const snippet of snippets)
      shares.push((await see("walker", 0, snippet)).green);
    assert.ok(
      shares.every((share) => share > 0.03 && share < 0.4),
      shares.join(),
    );
    assert.ok(Math.max(...shares) < 1.2 * Math.min(...shares), shares.join());
    assert.deepEqual(errors, []);
  }));
