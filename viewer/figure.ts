// One picture of a unit, from above or from eye level, with its turret on top.

import { nearestColumn, radians } from "./headings";
import { type Bounds, Sheet, type Viewpoint, inArtPixels } from "./sheet";
import { TEAM_COLORS } from "./team_colors";
import { type Bake, type Point, type Unit, reachOf, turretOf } from "./unit";

export interface Stance {
  heading: number;
  pose: number;
  turretPose: number;
  /** Degrees clockwise from the hull's heading to the turret's. */
  aim: number;
  showTurret: boolean;
  layer: string;
  /** A name of TEAM_COLORS, or "" for the colours as they are drawn. */
  team: string;
}

/** The disc that a unit stands on, as a share of its reach. */
const DISC_RADIUS = 0.8;
/** Poses up to this many times as large share a view, which then holds still. */
const LIKE_SIZE = 1.5;

function union(all: readonly Bounds[]): Bounds {
  return all.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
}

function sizeOf({ left, top, right, bottom }: Bounds): number {
  return Math.max(right - left, bottom - top);
}

function moved({ left, top, right, bottom }: Bounds, [x, y]: Point): Bounds {
  return { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
}

export class Figure {
  readonly tilt: number;
  private readonly mounts: Point[][];
  /** For each pose, with its turret; undefined where nothing is drawn. */
  private readonly covered: (Bounds | undefined)[];
  private readonly disc: { y: number; across: number; along: number };

  private constructor(
    readonly unit: Unit,
    viewpoint: Viewpoint,
    readonly hull: Sheet,
    private readonly turret: Sheet | undefined,
    turretPoses: readonly unknown[],
  ) {
    this.tilt = viewpoint === "eye" && unit.eye ? unit.eye.tilt : unit.tilt;
    const offsets = unit.turret?.[`${viewpoint}_offsets`] ?? [];
    this.mounts = offsets.map((row) =>
      row.map((at) => inArtPixels(at, hull.layout)),
    );
    const across = DISC_RADIUS * reachOf(unit);
    const along = across * Math.sin(radians(this.tilt));
    const y = -unit.ground * Math.cos(radians(this.tilt));
    this.disc = { y, across, along };
    const tops = turretPoses.flatMap((_, pose) => turret?.bounds(pose) ?? []);
    const top = tops.length > 0 && union(tops);
    this.covered = unit.poses.map((_, pose) => {
      const own = hull.bounds(pose);
      const mounts = this.mounts[pose] ?? [];
      return (
        own &&
        union([own, ...mounts.flatMap((at) => (top ? moved(top, at) : []))])
      );
    });
  }

  /** Undefined if the bake's outputs did not include this viewpoint. */
  static async load(
    bake: Bake,
    unit: Unit,
    viewpoint: Viewpoint,
    { layer, team }: Pick<Stance, "layer" | "team"> = {
      layer: "color",
      team: "",
    },
  ): Promise<Figure | undefined> {
    const top = await turretOf(bake, unit);
    const [hull, turret] = await Promise.all(
      [unit, top].map(
        async (part) =>
          part && Sheet.load(bake, part, viewpoint, layer, team !== ""),
      ),
    );
    return hull && new Figure(unit, viewpoint, hull, turret, top?.poses ?? []);
  }

  isBlank(pose: number): boolean {
    return this.covered[pose] === undefined;
  }

  /** Holds those poses at every heading, and the others of their like. */
  bounds(poses: readonly number[]): Bounds {
    const { y, across, along } = this.disc;
    const all = this.covered.filter((bounds) => bounds !== undefined);
    const shown = poses.flatMap((pose) => this.covered[pose] ?? []);
    const limit =
      shown.length > 0 ? LIKE_SIZE * Math.max(...shown.map(sizeOf)) : Infinity;
    return union([
      { left: -across, top: y - along, right: across, bottom: y + along },
      ...all.filter((bounds) => sizeOf(bounds) <= limit),
    ]);
  }

  /** The art may have fewer directions than the result. */
  facing(heading: number): number {
    return this.hull.column(heading).heading;
  }

  /** Draws around the context's origin, one unit to a pixel of the art. */
  draw(context: CanvasRenderingContext2D, stance: Stance): void {
    // The turret must sit on the hull that is shown.
    const heading = this.facing(stance.heading);
    const team = TEAM_COLORS.get(stance.team);
    this.drawDisc(context, heading);
    this.hull.draw(context, stance.pose, heading, [0, 0], team);
    const column = nearestColumn(this.unit.eye?.headings ?? [], heading);
    const mount = this.mounts[stance.pose]?.[column.index];
    if (mount && stance.showTurret) {
      const aim = heading + stance.aim;
      this.turret?.draw(context, stance.turretPose, aim, mount, team);
    }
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
