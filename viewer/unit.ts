// unit.json, as docs/outputs.md describes it, and where its pictures come from.

/** In pixels: x right, y down. */
export type Point = readonly [number, number];

/** A picture whose rows are poses and whose columns are headings. */
export interface SheetLayout {
  frame: Point;
  pivot: Point;
  headings: number[];
  /** Its pixels to one of the art's; 1 if absent. */
  scale?: number;
  /** Older bakes have no `bounds`, and of their art only the colour. */
  layers?: string[];
  /** For each pose: left, top, right and bottom from the pivot; null if blank. */
  bounds?: (number[] | null)[];
}

export interface BakedPose {
  status: "done";
  source_frame: number;
  method: "carve" | "hull" | "relief" | "building";
  views: number;
  agreement: number;
  /** A bake of format 1 has no `fit`, `quality` or `notes`. */
  fit?: number;
  quality?: number;
  symmetry: number;
  unseen: number;
}

export type Pose = BakedPose | { status: "failed"; source_frame: number };

export interface Animation {
  poses: number[];
  ms: number[];
  loop: boolean;
}

export interface Calibration {
  source: string;
  axis_offset: number;
  depth_code: { zero: number; per_pixel: number } | null;
  residual: number | null;
  hull_tilt: number | null;
  normals_tilt: number | null;
  tilt_curve: Point[];
}

export interface Unit {
  name: string;
  kind: string;
  mirror: boolean;
  tilt: number;
  ground: number;
  quality?: number;
  art_scale: number;
  /** Absent where the model is in the art's pixels, as it once was. */
  pixels_per_metre?: number;
  warnings: string[];
  notes?: string[];
  calibration: Calibration;
  poses: Pose[];
  animations: Record<string, Animation>;
  eye?: SheetLayout & { tilt: number };
  art?: SheetLayout & { sheet: string };
  turret?: {
    unit: string;
    /** The mount in each pose: x right, y forward, z up. */
    points: [number, number, number][];
    /** Per pose and column of the eye-level sheet, in their own sheet's pixels. */
    eye_offsets: Point[][];
    art_offsets: Point[][];
  };
  model?: string;
}

/** The results of one bake: a folder on disk, or a batch on the farm. */
export interface Bake {
  /** Undefined if the bake has no such unit, or not yet. */
  unit(name: string): Promise<Unit | undefined>;
  /** `path` is from the unit's folder. */
  picture(unit: string, path: string): Promise<HTMLImageElement>;
  /** The bytes of its model, or of a depth sheet. */
  blob(unit: string, path: string): Promise<Blob>;
}

export async function turretOf(
  bake: Bake,
  unit: Unit,
): Promise<Unit | undefined> {
  return unit.turret && bake.unit(unit.turret.unit);
}

/** The first pose that shows something, or else 0. */
export function firstPose({ poses, eye }: Unit): number {
  const first = poses.findIndex(
    ({ status }, index) => status === "done" && eye?.bounds?.[index] !== null,
  );
  return Math.max(0, first);
}

/** How far a pose reaches from its turning axis, in the art's pixels. */
export function reachOf(unit: Unit, pose = firstPose(unit)): number {
  const layout = unit.eye ?? unit.art;
  if (!layout) return 0;
  const [left = 0, , right = layout.frame[0] / 2] = layout.bounds?.[pose] ?? [];
  return Math.max(-left, right) / (layout.scale ?? 1);
}

export function bakedPoses(unit: Unit): BakedPose[] {
  return unit.poses.filter((pose) => pose.status === "done");
}

/** The mean share of the eye-level picture that no frame drew. */
export function unseenShare(unit: Unit): number {
  const poses = bakedPoses(unit);
  return (
    poses.reduce((sum, pose) => sum + pose.unseen, 0) / (poses.length || 1)
  );
}

/** A unit's file as a relative URL, whatever characters the names hold. */
export function fileUrl(unit: string, path: string): string {
  return `${unit}/${path}`.split("/").map(encodeURIComponent).join("/");
}

/** Rejects with a message that calls the picture `name`. */
export function loadPicture(
  url: string,
  name: string,
): Promise<HTMLImageElement> {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () =>
      reject(new Error(`${name} is missing, damaged or too large to show.`));
    image.src = url;
  });
}
