// Numbers and errors as people read them.

import { type Unit, bakedPoses, unseenShare } from "./unit";

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function formatNumber(value: number): string {
  return grouped.format(value);
}

/** "1 pose", "1,200 poses". */
export function formatCount(
  count: number,
  noun: string,
  plural = `${noun}s`,
): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function formatPercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function formatDegrees(degrees: number): string {
  return `${formatNumber(degrees)}°`;
}

export function formatBytes(bytes: number): string {
  let value = bytes;
  for (const unit of ["B", "KiB", "MiB", "GiB"]) {
    if (value < 1024)
      return `${formatNumber(value < 100 ? value : Math.round(value))} ${unit}`;
    value /= 1024;
  }
  return `${formatNumber(value)} TiB`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  const minutes = Math.round(whole / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours < 24)
    return minutes % 60 ? `${hours} h ${minutes % 60} min` : `${hours} h`;
  return formatCount(Math.round(hours / 24), "day");
}

/** Ascending whole numbers with their runs joined: "0–3, 7". */
export function formatRuns(numbers: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs
    .map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`))
    .join(", ");
}

export function formatSummary(unit: Unit): string {
  const poses = formatCount(unit.poses.length, "pose");
  return bakedPoses(unit).length > 0
    ? `${poses} · ${formatPercent(unseenShare(unit))} unseen`
    : poses;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
