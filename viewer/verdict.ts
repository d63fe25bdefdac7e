// How a unit compares with others, from what a list knows of it.

import type { Child } from "./dom";
import { formatCount, formatPercent } from "./format";
import { type Unit, bakedPoses } from "./unit";
import { type Tone, chip } from "./widgets";

export interface Verdict {
  name: string;
  /** Why all of it or a part of it failed, if it did. */
  error?: string;
  warnings: number;
  /** Undefined for a bake of format 1, and for none. */
  quality?: number;
  /** The fewest views of a pose that was shaped without depth. */
  hullViews?: number;
}

/** Under this, flaws in a unit's outline are easy to see. */
const FAIR_QUALITY = 0.9;
/** So few outlines leave lumps, which hardly show in `quality`. */
const FEW_VIEWS = 4;

export function verdictOf(unit: Unit, error?: string): Verdict {
  const failed = unit.poses.filter(({ status }) => status === "failed").length;
  const hulls = bakedPoses(unit).filter(
    ({ method, views }) => method === "hull" && views > 0,
  );
  return {
    name: unit.name,
    error:
      error ??
      (failed > 0 ? `${formatCount(failed, "pose")} failed` : undefined),
    warnings: unit.warnings.length,
    quality: unit.quality,
    hullViews: Math.min(...hulls.map(({ views }) => views)),
  };
}

/** As it is shown, so that "90%" is never marked as under 90%. */
export function isLowQuality(quality = 1): boolean {
  return Math.round(100 * quality) < 100 * FAIR_QUALITY;
}

export function hasFewViews({ hullViews = Infinity }: Verdict): boolean {
  return hullViews <= FEW_VIEWS;
}

export function needsLook(verdict: Verdict): boolean {
  const { error, warnings, quality } = verdict;
  return (
    error !== undefined ||
    warnings > 0 ||
    isLowQuality(quality) ||
    hasFewViews(verdict)
  );
}

/** Failures, then by quality, then by warnings. */
export function worstFirst(a: Verdict, b: Verdict): number {
  return (
    Number(b.error !== undefined) - Number(a.error !== undefined) ||
    (a.quality ?? 1) - (b.quality ?? 1) ||
    b.warnings - a.warnings
  );
}

export function qualityTone(quality: number): Tone {
  return isLowQuality(quality) ? "warn" : "good";
}

export function verdictChips(verdict: Verdict): Child {
  const { error, warnings, quality } = verdict;
  if (error !== undefined) return chip("failed", "bad");
  return [
    warnings > 0 && chip(formatCount(warnings, "warning"), "warn"),
    hasFewViews(verdict) && chip("few directions", "warn"),
    quality !== undefined &&
      chip(`quality ${formatPercent(quality)}`, qualityTone(quality)),
  ];
}
