// Fits figures onto canvases at one scale, and zooms and pans them together.

import { context2d } from "./dom";
import type { Figure, Stance } from "./figure";
import { clamp } from "./headings";
import { type Bounds, CRISP_ZOOM } from "./sheet";
import type { Point } from "./unit";

/** The most of a canvas that the largest figure fills. */
const FILL = 0.96;
/** In device pixels to one of the art's. */
const LARGEST_SCALE = 96;

export interface Scene {
  canvas: HTMLCanvasElement;
  figure: Figure | undefined;
  stance: Stance;
  /** The poses that must fit. */
  poses: readonly number[];
}

/** Gives the canvas one pixel per device pixel, which also clears it. */
function resize(canvas: HTMLCanvasElement): void {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
}

export class View {
  /** Times the scale at which all fits. */
  private zoom = 1;
  /** From a figure's middle to its canvas's, in the art's pixels. */
  private pan: Point = [0, 0];
  private fit = 1;
  private extent: Point = [1, 1];
  /** The finest sheet's pixels to one of the art's. */
  private grain = 1;

  get zoomed(): boolean {
    return this.zoom > 1;
  }

  /** Device pixels to one of the art's: whole, where that keeps pixels square. */
  get scale(): number {
    const wanted = this.fit * this.zoom;
    if (wanted < CRISP_ZOOM) return wanted;
    const step = wanted >= CRISP_ZOOM * this.grain ? this.grain : 1;
    return step * Math.floor(wanted / step);
  }

  reset(): void {
    this.zoom = 1;
    this.pan = [0, 0];
  }

  /** `at` stays put; it is in CSS pixels from a canvas's middle. */
  zoomBy(factor: number, at: Point = [0, 0]): void {
    const before = this.scale;
    const most = Math.max(1, LARGEST_SCALE / this.fit);
    this.zoom = clamp(this.zoom * factor, 1, most);
    const growth = this.scale / before - 1;
    this.panBy(-at[0] * growth, -at[1] * growth);
    if (!this.zoomed) this.reset();
  }

  /** Moves the figures by CSS pixels, but not out of sight. */
  panBy(right: number, down: number): void {
    const along = (axis: 0 | 1, pixels: number) =>
      clamp(
        this.pan[axis] - (pixels * devicePixelRatio) / this.scale,
        -this.extent[axis] / 2,
        this.extent[axis] / 2,
      );
    this.pan = [along(0, right), along(1, down)];
  }

  paint(scenes: readonly Scene[]): void {
    for (const { canvas } of scenes) resize(canvas);
    const shown = scenes.flatMap(({ figure, ...scene }) =>
      figure && scene.canvas.width > 0
        ? [{ ...scene, figure, bounds: figure.bounds(scene.poses) }]
        : [],
    );
    if (shown.length === 0) return;
    const largest = (side: (bounds: Bounds) => number) =>
      Math.max(1, ...shown.map(({ bounds }) => side(bounds)));
    const width = largest(({ left, right }) => right - left);
    const height = largest(({ top, bottom }) => bottom - top);
    this.extent = [width, height];
    this.grain = Math.max(
      ...shown.map(({ figure }) => figure.hull.layout.scale ?? 1),
    );
    this.fit = Math.min(
      ...shown.map(
        ({ canvas }) =>
          FILL * Math.min(canvas.width / width, canvas.height / height),
      ),
    );
    const { scale, pan } = this;
    for (const { canvas, figure, stance, bounds } of shown) {
      const x = (bounds.left + bounds.right) / 2 + pan[0];
      const y = (bounds.top + bounds.bottom) / 2 + pan[1];
      const context = context2d(canvas);
      context.imageSmoothingQuality = "high";
      context.translate(
        Math.round(canvas.width / 2 - scale * x),
        Math.round(canvas.height / 2 - scale * y),
      );
      context.scale(scale, scale);
      figure.draw(context, stance);
    }
  }
}
