// Fits figures onto canvases.

import { context2d } from "./dom";
import type { Figure, Stance } from "./figure";
import type { Point } from "./unit";

/** The share of a canvas that the largest figure fills. */
const FILL = 0.92;

/** The smallest size that holds each figure, so that all share one scale. */
export function commonExtent(figures: readonly (Figure | undefined)[]): Point {
  const all = figures.flatMap((figure) => figure?.bounds ?? []);
  return [
    Math.max(1, ...all.map(({ left, right }) => right - left)),
    Math.max(1, ...all.map(({ top, bottom }) => bottom - top)),
  ];
}

/** Gives the canvas one pixel per device pixel, which also clears it. */
function fit(canvas: HTMLCanvasElement): void {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
}

export function paint(
  canvas: HTMLCanvasElement,
  figure: Figure | undefined,
  stance: Stance,
  extent: Point,
): void {
  fit(canvas);
  if (!figure) return;
  const zoom =
    FILL * Math.min(canvas.width / extent[0], canvas.height / extent[1]);
  const { left, top, right, bottom } = figure.bounds;
  const context = context2d(canvas);
  context.imageSmoothingQuality = "high";
  context.translate(
    Math.round((canvas.width - zoom * (left + right)) / 2),
    Math.round((canvas.height - zoom * (top + bottom)) / 2),
  );
  context.scale(zoom, zoom);
  figure.draw(context, stance);
}
