// The farm's state in one line, for someone across the room.

import {
  formatCount,
  formatDuration,
  formatPercent,
} from "../../../common/viewer/format";
import type { Tone } from "../../../common/viewer/widgets";
import type { Batch, Overview } from "./api";

export interface Health {
  tone: Tone;
  headline: string;
  advice?: string;
}

/** A store evicts to stay under its cap, so only one that cannot is in trouble. */
export const STORE_NEARLY_FULL = 0.95;

export function storeShare({ store }: Overview): number {
  return store.capacity_bytes > 0 ? store.bytes / store.capacity_bytes : 0;
}

function baking(batches: readonly Batch[]): string {
  const left = batches
    .filter(({ state }) => state === "running")
    .map(({ seconds_left }) => seconds_left);
  const known = left.filter((seconds) => seconds !== null);
  if (known.length === 0 || known.length < left.length) return "Baking";
  return `Baking, about ${formatDuration(Math.max(...known))} to go`;
}

export function health(overview: Overview, batches: readonly Batch[]): Health {
  const { jobs, workers } = overview;
  const active = workers.filter(({ state }) => state === "active").length;
  if (jobs.queued > 0 && active === 0) {
    return {
      tone: "bad",
      headline: "Work is waiting for a worker",
      advice:
        "No worker is taking jobs. Start one with: eyebake-worker --server HOST:PORT",
    };
  }
  if (jobs.unplaceable > 0) {
    return {
      tone: "warn",
      headline: `${formatCount(jobs.unplaceable, "job fits", "jobs fit")} on no worker`,
      advice:
        "Connect a worker with more memory, or give the unit a larger voxel. Its batch gives both numbers.",
    };
  }
  if (storeShare(overview) > STORE_NEARLY_FULL) {
    return {
      tone: "warn",
      headline: `The store is ${formatPercent(storeShare(overview))} full`,
      advice:
        "Results that are kept or not yet fetched cannot be evicted. Fetch them, or raise --store-size.",
    };
  }
  if (jobs.queued + jobs.running > 0)
    return { tone: "busy", headline: baking(batches) };
  return active > 0
    ? { tone: "good", headline: "Idle and ready" }
    : { tone: "plain", headline: "Idle, with no workers" };
}
