// The server's read-only JSON API. Times are Unix milliseconds.

export interface Memory {
  budget_bytes: number;
  reserved_bytes: number;
  measured_bytes: number;
}

export interface Worker extends Memory {
  name: string;
  state: "active" | "draining";
  slots: number;
  running: number;
  jobs_done: number;
  /** The labels of the jobs that it is running. */
  jobs: string[];
}

export interface Sample extends Memory {
  time_ms: number;
  queued: number;
  running: number;
  /** Since the sample before. */
  finished: number;
}

export interface Overview {
  version: string;
  now_ms: number;
  /** `failed` leaves out what its owner has since baked with no failure. */
  jobs: Record<
    "queued" | "running" | "done" | "failed" | "unplaceable",
    number
  >;
  /** `held_bytes` is the part that may not be evicted. */
  store: { bytes: number; held_bytes: number; capacity_bytes: number };
  workers: Worker[];
  /** One a second, oldest first. */
  history: Sample[];
}

export interface Batch {
  id: number;
  name: string;
  owner: string;
  priority: number;
  keep: boolean;
  state: "running" | "done" | "failed" | "cancelled";
  created_ms: number;
  finished_ms: number;
  /** From its first job to its end, less the time that it lay ended. */
  took_ms: number;
  seconds_left: number | null;
  total: number;
  /** `cached` is a part of `done`. */
  jobs: Record<
    "queued" | "running" | "done" | "failed" | "cached" | "cancelled",
    number
  >;
  notices: string[];
  /** Of its finished units. */
  warnings: number;
}

export interface BatchList {
  batches: Batch[];
  /** What to ask for as `before` to get older ones; 0 if there are none. */
  next: number;
}

export interface Failure {
  label: string;
  /** Its unit, or "game". */
  folder: string;
  error: string;
  /** Only a failure of the farm's may pass on another try. */
  cause: "input" | "farm" | "other_job" | "lost_art";
  log: string;
}

export interface BatchUnit {
  name: string;
  ready: boolean;
  /** Of its unit.json; "" unless it is ready. */
  digest: string;
  warnings: number;
  quality?: number;
  /** The fewest views of a pose that was shaped without depth. */
  hull_views?: number;
  turret?: string;
  /** Of its first job that failed. */
  error?: string;
}

export interface BatchDetail extends Batch {
  units: BatchUnit[];
  failures: Failure[];
  /** Some failure, listed or not, is the farm's. */
  retry_helps: boolean;
}

export type OtherBake = Pick<Batch, "id" | "name" | "owner" | "created_ms">;

export interface UnitDetail {
  files: { path: string; bytes: number }[];
  failures: Failure[];
  /** Batches with other pictures of a unit of this name, newest first. */
  bakes: OtherBake[];
  /** The last of those that came before and has the same owner, or 0. */
  previous: number;
}
