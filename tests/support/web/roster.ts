// Small rosters of the example art.

import { cpSync, writeFileSync } from "node:fs";
import type { Sandbox } from "./farm";

type Value = string | number | boolean | number[];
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
