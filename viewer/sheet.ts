// Draws single frames of a unit's sheet of poses and headings.

import { context2d, html } from "./dom";
import { nearestColumn } from "./headings";
import type { Bake, Point, SheetLayout, Unit } from "./unit";

/** From this zoom on, pixels are drawn as squares, so that each can be judged. */
const CRISP_ZOOM = 2;

export type Viewpoint = "art" | "eye";

/** In the art's pixels from the pivot, y down. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function inArtPixels([x, y]: Point, { scale = 1 }: SheetLayout): Point {
  return [x / scale, y / scale];
}

export class Sheet {
  // A frame is cut out before it is scaled, or its neighbours would bleed in.
  private readonly cell: CanvasRenderingContext2D;

  private constructor(
    readonly layout: SheetLayout,
    readonly mirror: boolean,
    private readonly color: HTMLImageElement,
    private readonly layer?: HTMLImageElement,
  ) {
    const [width, height] = layout.frame;
    this.cell = context2d(html("canvas", { width, height }));
  }

  /** Undefined if the bake's outputs did not include this sheet. */
  static async load(
    bake: Bake,
    unit: Unit,
    viewpoint: Viewpoint,
    layer: string,
  ): Promise<Sheet | undefined> {
    const { name, art, eye } = unit;
    if (viewpoint === "art") {
      return (
        art && new Sheet(art, unit.mirror, await bake.picture(name, art.sheet))
      );
    }
    if (!eye?.layers.includes("color")) return undefined;
    const [color, other] = await Promise.all([
      bake.picture(name, "eye/color.png"),
      layer !== "color" && eye.layers.includes(layer)
        ? bake.picture(name, `eye/${layer}.png`)
        : undefined,
    ]);
    return new Sheet(eye, false, color, other);
  }

  bounds([x, y]: Point): Bounds {
    const frame = inArtPixels(this.layout.frame, this.layout);
    const pivot = inArtPixels(this.layout.pivot, this.layout);
    const sides = [pivot[0], frame[0] - pivot[0]] as const;
    const [left, right] = this.mirror
      ? [Math.max(...sides), Math.max(...sides)]
      : sides;
    const top = y - pivot[1];
    return { left: x - left, top, right: x + right, bottom: top + frame[1] };
  }

  draw(
    context: CanvasRenderingContext2D,
    pose: number,
    heading: number,
    at: Point,
  ): void {
    const { frame, pivot, headings, scale = 1 } = this.layout;
    const column = nearestColumn(headings, heading, this.mirror);
    const corner = [-column.index * frame[0], -pose * frame[1]] as const;
    this.cell.globalCompositeOperation = "copy";
    this.cell.drawImage(this.layer ?? this.color, ...corner);
    if (this.layer) {
      // Only the colour sheet is sure to have alpha.
      this.cell.globalCompositeOperation = "destination-in";
      this.cell.drawImage(this.color, ...corner);
    }
    context.save();
    context.translate(...at);
    context.scale((column.mirrored ? -1 : 1) / scale, 1 / scale);
    context.imageSmoothingEnabled = context.getTransform().d < CRISP_ZOOM;
    context.drawImage(this.cell.canvas, -pivot[0], -pivot[1]);
    context.restore();
  }
}
