// Where each unit stands. In metres: x to the right, and z toward the entrance.

export interface Place {
  x: number;
  z: number;
}

export interface Footprint {
  radius: number;
  building: boolean;
}

export interface Formation {
  /** In the order of the footprints. */
  places: Place[];
  /** The field reaches this far to each side, and back from z = 0. */
  halfWidth: number;
  depth: number;
  /** The z from which the whole first rank is in sight. */
  entrance: number;
}

/** There is always room to walk between two units. */
const LEAST_GAP = 1;
const GAP_PER_RADIUS = 0.2;
/** From any nearer, small art is only a blur. */
const LEAST_ENTRANCE = 7;
/** As a share of the rank's largest unit. */
const AVENUE_WIDTH = 0.6;

/**
 * A wedge, with the small units at its point and the buildings behind, so that
 * most show from the entrance. An avenue leads through all ranks but the last.
 */
export function formUp(footprints: readonly Footprint[]): Formation {
  const waiting = footprints
    .map(({ radius, building }, index) => ({
      index,
      building,
      width: 2 * radius + Math.max(LEAST_GAP, GAP_PER_RADIUS * radius),
    }))
    .sort(
      (a, b) => Number(a.building) - Number(b.building) || a.width - b.width,
    );
  const formation: Formation = {
    places: [],
    halfWidth: 0,
    depth: 0,
    entrance: 0,
  };
  for (let pairs = 1; waiting.length > 0; pairs++) {
    const rank = waiting.splice(0, 2 * pairs);
    const depth = Math.max(...rank.map(({ width }) => width));
    const z = -formation.depth - depth / 2;
    const closer =
      waiting.length === 0 && rank.length % 2 === 1 ? rank.pop() : undefined;
    if (closer) formation.places[closer.index] = { x: 0, z };
    const avenue = closer?.width ?? AVENUE_WIDTH * depth;
    // The largest go to the flanks, where they hide the least.
    for (const side of [-1, 1]) {
      let edge = avenue / 2;
      for (const { index, width } of rank.filter(
        (_, at) => at % 2 === (side + 1) / 2,
      )) {
        formation.places[index] = { x: side * (edge + width / 2), z };
        edge += width;
      }
      formation.halfWidth = Math.max(formation.halfWidth, edge);
    }
    if (pairs === 1)
      formation.entrance = Math.max(
        LEAST_ENTRANCE,
        1.2 * formation.halfWidth + z,
      );
    formation.depth += depth;
  }
  return formation;
}
