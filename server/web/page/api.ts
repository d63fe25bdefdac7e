// The server's read-only JSON API. Times are Unix milliseconds.

import { Setting } from "../../../viewer/setting";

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
  seconds_left: number | null;
  total: number;
  /** `cached` is a part of `done`. */
  jobs: Record<
    "queued" | "running" | "done" | "failed" | "cached" | "cancelled",
    number
  >;
  notices: string[];
}

export interface BatchList {
  batches: Batch[];
  /** What to ask for as `before` to get older ones; 0 if there are none. */
  next: number;
}

export interface Failure {
  label: string;
  error: string;
  log: string;
}

export interface BatchDetail extends Batch {
  units: { name: string; ready: boolean }[];
  failures: Failure[];
}

export interface UnitDetail {
  files: { path: string; bytes: number }[];
  /** The last batch with another bake of the unit, or 0. */
  previous: number;
}

/** The server answered, and the answer was no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get wantsToken(): boolean {
    return this.status === 401 || this.status === 403;
  }
}

export const token = new Setting("eyebake.token");

async function refusalOf(response: Response): Promise<Refusal> {
  // A proxy in between may answer with something other than our JSON.
  const body = (await response.json().catch(() => ({}))) as { error?: string };
  return new Refusal(
    response.status,
    body.error ?? `The server answered ${response.status}.`,
  );
}

/** `path` is from /api/. It is relative, so a proxy may serve us under a prefix. */
export async function get(
  path: string,
  signal?: AbortSignal,
): Promise<Response> {
  const secret = token.get();
  const headers =
    secret === undefined ? undefined : { Authorization: `Bearer ${secret}` };
  const response = await fetch(`api/${path}`, { headers, signal });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

export async function getJson<T>(
  path: string,
  signal?: AbortSignal,
): Promise<T> {
  return (await (await get(path, signal)).json()) as T;
}
