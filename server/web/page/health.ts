// The farm's state in one line, for someone across the room.

import { formatCount, formatDuration } from "../../../viewer/format";
import type { Tone } from "../../../viewer/widgets";
import type { Batch, Overview } from "./api";

export interface Health {
  tone: Tone;
  headline: string;
  advice?: string;
}

const STORE_NEARLY_FULL = 0.9;

/** A store fills up and then evicts, so only what it must hold is a worry. */
export function storeNearlyFull({ store }: Overview): boolean {
  return store.held_bytes > STORE_NEARLY_FULL * store.capacity_bytes;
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
        "No worker is taking jobs. Start one with: `eyebake-worker --server HOST:PORT`",
    };
  }
  if (jobs.unplaceable > 0) {
    return {
      tone: "warn",
      headline: `${formatCount(jobs.unplaceable, "job fits", "jobs fit")} on no worker`,
      advice:
        "Connect a worker with more memory, or give the unit a larger `voxel`. Its batch gives both numbers.",
    };
  }
  if (storeNearlyFull(overview)) {
    return {
      tone: "warn",
      headline: "The store is nearly full",
      advice:
        "Results that are kept or not yet fetched cannot be evicted. Fetch or cancel their batches, or raise `--store-size`.",
    };
  }
  if (jobs.queued + jobs.running > 0)
    return { tone: "busy", headline: baking(batches) };
  return active > 0
    ? { tone: "good", headline: "Idle and ready" }
    : { tone: "plain", headline: "Idle, with no workers" };
}
