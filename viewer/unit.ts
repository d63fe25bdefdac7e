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
}

export interface BakedPose {
  status: "done";
  source_frame: number;
  method: "carve" | "hull" | "relief" | "building";
  views: number;
  agreement: number;
  /** A bake of format 1 has no `fit` and no `notes`. */
  fit?: number;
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
  warnings: string[];
  notes?: string[];
  calibration: Calibration;
  poses: Pose[];
  animations: Record<string, Animation>;
  eye?: SheetLayout & { tilt: number; layers: string[] };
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
