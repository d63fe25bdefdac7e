// Small rosters of the example art.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Unit } from "../../../viewer/unit";
import { type Sandbox, run } from "./farm";

type Value = string | number | boolean | readonly number[];
export type UnitKeys = Record<string, Value> & { name: string };

function example(name: string, keys: Record<string, Value>): UnitKeys {
  const layers = {
    color: `${name}/color.png`,
    depth: `${name}/depth.png`,
    team: `${name}/team.png`,
  };
  return { name, ...layers, ...keys };
}

export const TANK = example("tank", {
  frame: [152, 120],
  directions: 17,
  mirror: true,
  turret: "tank_turret",
  turret_offsets: "tank/turret_offsets.csv",
});

export const TURRET = example("tank_turret", {
  frame: [160, 128],
  directions: 17,
  mirror: true,
  kind: "turret",
});

export const WALKER = example("walker", {
  frame: [116, 136],
  directions: 16,
  poses: [0, 2],
});

export const FLYER = example("flyer", {
  frame: [144, 140],
  directions: 17,
  mirror: true,
  kind: "flyer",
});

export const DEPOT: UnitKeys = {
  name: "depot",
  color: "depot/color.png",
  team: "depot/team.png",
  frame: [128, 168],
  directions: 1,
  kind: "building",
};

/** It bakes, with a warning that names `tilt`. */
export const ASKEW: UnitKeys = {
  ...WALKER,
  name: "askew",
  poses: [0],
  tilt: 30,
};

const CUT_SHEET = `
import sys
from PIL import Image
sheet = Image.open("docs/examples/walker/color.png")
cut = Image.new("RGBA", (4 * 400, 2 * 400))
for i in range(4):
    cut.paste(sheet.crop((4 * i * 116, 0, (4 * i + 1) * 116, 136)), (i * 400 + 142, 132))
cut.save(sys.argv[1])`;

const DRAW_BEAM = `
import sys
from PIL import Image, ImageDraw
sheet = Image.new("RGBA", (4 * 80, 80))
for i, (dx, dy) in enumerate([(1, -1), (1, 1), (-1, 1), (-1, -1)]):
    for step in range(-26, 27):
        x, y, r = 80 * i + 40 + dx * step, 40 + dy * step * 0.643, 5 + step / 13
        ImageDraw.Draw(sheet).ellipse((x - r, y - r, x + r, y + r), (200, 120 + 3 * step, 60))
sheet.save(sys.argv[1])`;

async function drawSheet(
  sandbox: Sandbox,
  script: string,
  file: string,
): Promise<string> {
  mkdirSync(sandbox.path("art"), { recursive: true });
  await run("/usr/bin/python3", ["-c", script, sandbox.path("art", file)]);
  return file;
}

/** It is drawn only aslant, so only a worker finds that its sheet is too wide. */
export async function oversizeUnit(sandbox: Sandbox): Promise<UnitKeys> {
  return {
    name: "beam",
    color: await drawSheet(sandbox, DRAW_BEAM, "beam.png"),
    frame: [80, 80],
    directions: 4,
    headings: [45, 135, 225, 315],
    tilt: 40,
    eye_scale: 8,
    eye_directions: 108,
  };
}

/** The walker's colour in four directions and a vast cell. Its pose 1 is blank. */
export async function sparseUnit(sandbox: Sandbox): Promise<UnitKeys> {
  return {
    name: "sparse",
    color: await drawSheet(sandbox, CUT_SHEET, "sparse.png"),
    frame: [400, 400],
    directions: 4,
    pose_count: 2,
    tilt: 40,
    eye_directions: 12,
  };
}

/** Its roster is sound, and the worker refuses its one pose as too deep. */
export const DOOMED: UnitKeys = {
  ...WALKER,
  name: "doomed",
  poses: [0],
  depth_zero: 128,
  depth_per_pixel: 0.001,
};

/** Returns the path of the roster, which it replaces at each call. */
export function writeRoster(sandbox: Sandbox, ...units: UnitKeys[]): string {
  cpSync("docs/examples", sandbox.path("art"), { recursive: true });
  const lines = units.flatMap((unit) => [
    "[[unit]]",
    // These values are written alike in JSON and in TOML.
    ...Object.entries(unit).map(
      ([key, value]) => `${key} = ${JSON.stringify(value)}`,
    ),
  ]);
  const roster = sandbox.path("art", "roster.toml");
  writeFileSync(roster, lines.join("\n"));
  return roster;
}

/** Bakes into the sandbox's "out", and gives the exit status. */
export function bake(
  sandbox: Sandbox,
  roster: string,
  outputs: string,
): Promise<number> {
  return run("eyebake", [
    ...["bake", roster, "-o", sandbox.path("out")],
    ...["--data", sandbox.path("cache"), "--outputs", outputs],
  ]).then(
    () => 0,
    (error: unknown) => (error as { code: number }).code,
  );
}

export function reportUrl(sandbox: Sandbox): string {
  return pathToFileURL(sandbox.path("out/index.html")).href;
}

export function bakedUnit(sandbox: Sandbox, name: string): Unit {
  return JSON.parse(
    readFileSync(sandbox.path("out", name, "unit.json"), "utf8"),
  ) as Unit;
}
