// Every .glb of the bake goes through Khronos' validator.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { validateBytes } from "gltf-validator";

const MAX_TRIANGLES = 20000;

const out = process.env["EYEBAKE_OUT"] ?? "";
const models = readdirSync(out, { recursive: true, encoding: "utf8" }).filter(
  (path) => path.endsWith(".glb"),
);

void test("the bake has models of poses and of whole units", () => {
  assert.ok(models.includes("walker/pose_005.glb"));
  assert.ok(models.includes("tank/unit.glb"));
});

for (const path of models) {
  void test(path, async () => {
    const { issues, info } = await validateBytes(readFileSync(join(out, path)));
    const faults = issues.messages.filter(({ severity }) => severity <= 1);
    assert.deepEqual(faults, []);
    assert.ok(info.totalTriangleCount > 0);
    assert.ok(info.totalTriangleCount <= MAX_TRIANGLES * info.drawCallCount);
  });
}
