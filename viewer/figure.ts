// One picture of a unit, from above or from eye level, with its turret on top.

import { nearestColumn, radians } from "./headings";
import { type Bounds, Sheet, type Viewpoint, inArtPixels } from "./sheet";
import type { Bake, Point, Unit } from "./unit";

export interface Stance {
  heading: number;
  pose: number;
  /** Degrees clockwise from the hull's heading to the turret's. */
  aim: number;
  showTurret: boolean;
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
    const offsets = unit.turret?.[`${viewpoint}_offsets`] ?? [];
    this.mounts = offsets.map((row) =>
      row.map((at) => inArtPixels(at, hull.layout)),
    );
    const layout = unit.eye ?? hull.layout;
    const across = DISC_RADIUS * inArtPixels(layout.frame, layout)[0];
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

  /** Draws around the context's origin, one unit to a pixel of the art. */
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
