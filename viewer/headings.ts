// Headings are degrees clockwise from north.

export function radians(degrees: number): number {
  return (degrees * Math.PI) / 180;
}

/** `value` brought into [0, period). */
export function wrap(value: number, period: number): number {
  return ((value % period) + period) % period;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

function apart(a: number, b: number): number {
  return Math.abs(wrap(a - b + 180, 360) - 180);
}

export interface Column {
  index: number;
  mirrored: boolean;
  /** The heading that it shows, once mirrored. */
  heading: number;
}

/** The column closest to `heading`. A stored one wins a tie with a mirrored one. */
export function nearestColumn(
  headings: readonly number[],
  heading: number,
  mirror = false,
): Column {
  let best: Column = { index: 0, mirrored: false, heading: headings[0] ?? 0 };
  for (const mirrored of mirror ? [false, true] : [false]) {
    headings.forEach((stored, index) => {
      const shown = mirrored ? wrap(-stored, 360) : stored;
      if (apart(shown, heading) < apart(best.heading, heading)) {
        best = { index, mirrored, heading: shown };
      }
    });
  }
  return best;
}
