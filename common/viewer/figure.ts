// One picture of a unit, from above or from eye level, with its turret on top.

import { html } from "./dom";
import { nearestColumn, radians } from "./headings";
import type { Bake, Point, SheetLayout, Unit } from "./unit";

export type Viewpoint = "art" | "eye";

export interface Stance {
  heading: number;
  pose: number;
  /** Degrees clockwise from the hull's heading to the turret's. */
  aim: number;
  showTurret: boolean;
}

/** In pixels from the pivot, y down. */
export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The disc that a unit stands on, as a share of its eye frame's width. */
const DISC_RADIUS = 0.4;

function union(all: readonly Bounds[]): Bounds {
  return all.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

class Sheet {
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
    const { frame, pivot } = this.layout;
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
    const { frame, pivot, headings } = this.layout;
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
    if (column.mirrored) context.scale(-1, 1);
    context.drawImage(this.cell.canvas, -pivot[0], -pivot[1]);
    context.restore();
  }
}

export class Figure {
  readonly tilt: number;
  /** Holds every stance. */
  readonly bounds: Bounds;
  private readonly mounts: Point[][];
  private readonly disc: { y: number; across: number; along: number };

  private constructor(
    readonly unit: Unit,
    viewpoint: Viewpoint,
    private readonly hull: Sheet,
    private readonly turret: Sheet | undefined,
  ) {
    this.tilt = viewpoint === "eye" && unit.eye ? unit.eye.tilt : unit.tilt;
    this.mounts = unit.turret?.[`${viewpoint}_offsets`] ?? [];
    const across = DISC_RADIUS * (unit.eye ?? hull.layout).frame[0];
    const along = across * Math.sin(radians(this.tilt));
    const y = -unit.ground * Math.cos(radians(this.tilt));
    this.disc = { y, across, along };
    this.bounds = union([
      hull.bounds([0, 0]),
      { left: -across, top: y - along, right: across, bottom: y + along },
      ...(turret ? this.mounts.flat().map((at) => turret.bounds(at)) : []),
    ]);
  }

  /** Undefined if the bake's outputs did not include this viewpoint. */
  static async load(
    bake: Bake,
    unit: Unit,
    viewpoint: Viewpoint,
    layer = "color",
  ): Promise<Figure | undefined> {
    const turretUnit = unit.turret && (await bake.unit(unit.turret.unit));
    const [hull, turret] = await Promise.all([
      Sheet.load(bake, unit, viewpoint, layer),
      turretUnit && Sheet.load(bake, turretUnit, viewpoint, layer),
    ]);
    return hull && new Figure(unit, viewpoint, hull, turret);
  }

  /** Draws around the context's origin, one unit to a pixel. */
  draw(context: CanvasRenderingContext2D, stance: Stance): void {
    const { layout, mirror } = this.hull;
    // The art may have fewer directions than the result, and the turret must
    // sit on the hull that is shown.
    const { heading } = nearestColumn(layout.headings, stance.heading, mirror);
    this.drawDisc(context, heading);
    this.hull.draw(context, stance.pose, heading, [0, 0]);
    const column = nearestColumn(this.unit.eye?.headings ?? [], heading);
    const mount = this.mounts[stance.pose]?.[column.index];
    if (mount && stance.showTurret)
      this.turret?.draw(context, 0, heading + stance.aim, mount);
  }

  // The ground as this camera sees it, with a dot where the unit faces.
  private drawDisc(context: CanvasRenderingContext2D, heading: number): void {
    const { y, across, along } = this.disc;
    context.fillStyle = "rgb(128 134 146 / 0.2)";
    context.beginPath();
    context.ellipse(0, y, across, Math.abs(along), 0, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = "rgb(232 140 40)";
    context.beginPath();
    const turn = radians(heading);
    context.arc(
      across * Math.sin(turn),
      y - along * Math.cos(turn),
      across / 50,
      0,
      2 * Math.PI,
    );
    context.fill();
  }
}
