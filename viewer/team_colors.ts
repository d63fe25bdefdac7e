// The players' colours, as films have them.

/** sRGB, from 0 to 255. */
export type Rgb = readonly [number, number, number];

export const TEAM_COLORS: ReadonlyMap<string, Rgb> = new Map([
  ["blue", [48, 120, 255]],
  ["red", [240, 56, 44]],
  ["teal", [40, 200, 150]],
  ["purple", [170, 84, 230]],
  ["orange", [255, 150, 30]],
  ["yellow", [250, 225, 60]],
  ["white", [235, 235, 235]],
  ["pink", [255, 120, 190]],
]);
