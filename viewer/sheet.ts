// Draws single frames of a unit's sheet of poses and headings. A page on disk
// may draw the pictures beside it but not read them, so all is done by blending.

import { DepthSheet } from "./depth_sheet";
import { context2d, html } from "./dom";
import { type Column, nearestColumn } from "./headings";
import type { Rgb } from "./team_colors";
import type { Bake, Point, SheetLayout, Unit } from "./unit";

/** From this zoom on, pixels are drawn as squares, so that each can be judged. */
export const CRISP_ZOOM = 2;
/** Each time that a picture is drawn over itself, it lets less through. */
const OPAQUE_PASSES = 4;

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

export function layersOf(unit: Unit, viewpoint: Viewpoint): readonly string[] {
  const layout = unit[viewpoint];
  return layout ? (layout.layers ?? ["color"]) : [];
}

function pathOf(unit: Unit, viewpoint: Viewpoint, layer: string): string {
  if (viewpoint === "eye") return `eye/${layer}.png`;
  return layer === "color"
    ? (unit.art?.sheet ?? "")
    : `report/art_${layer}.png`;
}

interface Pictures {
  color: HTMLImageElement;
  /** Shown in place of the colour. */
  layer?: HTMLImageElement | DepthSheet;
  team?: HTMLImageElement;
}

function fill(
  context: CanvasRenderingContext2D,
  operation: GlobalCompositeOperation,
  color: readonly number[],
): void {
  context.globalCompositeOperation = operation;
  context.fillStyle = `rgb(${color.join(" ")})`;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

function blend(
  context: CanvasRenderingContext2D,
  operation: GlobalCompositeOperation,
  picture: CanvasImageSource,
  [left, top]: Point = [0, 0],
): void {
  context.globalCompositeOperation = operation;
  context.drawImage(picture, -left, -top);
}

export class Sheet {
  // A frame is cut out before it is scaled, or its neighbours would bleed in.
  private readonly cell: CanvasRenderingContext2D;
  private readonly tint: CanvasRenderingContext2D;

  private constructor(
    readonly layout: SheetLayout,
    readonly mirror: boolean,
    /** The layer that it shows, which is "color" if it lacks the one asked for. */
    readonly layer: string,
    private readonly pictures: Pictures,
  ) {
    const [width, height] = layout.frame;
    this.cell = context2d(html("canvas", { width, height }));
    this.tint = context2d(html("canvas", { width, height }));
  }

  /** Undefined if the bake's outputs did not include this sheet. */
  static async load(
    bake: Bake,
    unit: Unit,
    viewpoint: Viewpoint,
    wanted: string,
    withTeam: boolean,
  ): Promise<Sheet | undefined> {
    const layout = unit[viewpoint];
    const layers = layersOf(unit, viewpoint);
    if (!layout || !layers.includes("color")) return undefined;
    const name = layers.includes(wanted) ? wanted : "color";
    const picture = (layer: string) =>
      bake.picture(unit.name, pathOf(unit, viewpoint, layer));
    const depth = async () =>
      DepthSheet.decode(
        await bake.blob(unit.name, pathOf(unit, viewpoint, name)),
      );
    const [color, layer, team] = await Promise.all([
      picture("color"),
      name === "color" ? undefined : name === "depth" ? depth() : picture(name),
      withTeam && name === "color" && layers.includes("team")
        ? picture("team")
        : undefined,
    ]);
    const mirror = viewpoint === "art" && unit.mirror;
    return new Sheet(layout, mirror, name, { color, layer, team });
  }

  /** What a pose covers at any heading; undefined if it is blank. */
  bounds(pose: number): Bounds | undefined {
    const { frame, pivot, bounds, scale = 1 } = this.layout;
    const covered = bounds
      ? bounds[pose]
      : [-pivot[0], -pivot[1], frame[0] - pivot[0], frame[1] - pivot[1]];
    if (!covered) return undefined;
    const [left = 0, top = 0, right = 0, bottom = 0] = covered.map(
      (pixels) => pixels / scale,
    );
    const side = Math.max(-left, right);
    return this.mirror
      ? { left: -side, top, right: side, bottom }
      : { left, top, right, bottom };
  }

  column(heading: number): Column {
    return nearestColumn(this.layout.headings, heading, this.mirror);
  }

  draw(
    context: CanvasRenderingContext2D,
    pose: number,
    heading: number,
    at: Point,
    teamColor: Rgb | undefined,
  ): void {
    const { pivot, scale = 1 } = this.layout;
    const column = this.column(heading);
    this.cut(pose, column, teamColor);
    context.save();
    context.translate(...at);
    context.scale((column.mirrored ? -1 : 1) / scale, 1 / scale);
    // The sum of the scales is not exact.
    context.imageSmoothingEnabled =
      context.getTransform().d < CRISP_ZOOM - 0.01;
    context.drawImage(this.cell.canvas, -pivot[0], -pivot[1]);
    context.restore();
  }

  private cut(pose: number, column: Column, teamColor: Rgb | undefined): void {
    const { cell, tint } = this;
    const { color, layer, team } = this.pictures;
    const [width, height] = this.layout.frame;
    const corner: Point = [column.index * width, pose * height];
    if (layer instanceof DepthSheet) {
      cell.putImageData(
        layer.cut(new ImageData(width, height), ...corner),
        0,
        0,
      );
    } else {
      blend(cell, "copy", layer ?? color, corner);
    }
    if (this.layer === "normal" && column.mirrored)
      fill(cell, "difference", [255, 0, 0]);
    const tinted = team && teamColor;
    if (tinted) {
      // 1 − mask × (1 − colour), by which the picture is multiplied.
      blend(tint, "copy", team, corner);
      fill(
        tint,
        "multiply",
        teamColor.map((level) => 255 - level),
      );
      fill(tint, "difference", [255, 255, 255]);
      // Blending would lighten a translucent edge.
      for (let pass = 0; pass < OPAQUE_PASSES; pass++)
        blend(cell, "source-over", cell.canvas);
      blend(cell, "multiply", tint.canvas);
    }
    // Only the colour sheet is sure to have alpha.
    if (layer || tinted) blend(cell, "destination-in", color, corner);
  }
}
