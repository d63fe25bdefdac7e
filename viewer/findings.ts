// What an artist should know about a unit, worst first.

import { formatCount, formatPercent, formatRuns } from "./format";
import { type BakedPose, type Pose, type Unit, unseenShare } from "./unit";

export interface Finding {
  /** A failure, a warning from the bake, or advice that its figures suggest. */
  tone: "bad" | "warn" | "plain";
  text: string;
}

/** Above this share, made-up surface starts to show. */
export const MUCH_UNSEEN = 0.25;

function posesWhere(unit: Unit, matches: (pose: Pose) => boolean): number[] {
  return unit.poses.flatMap((pose, index) => (matches(pose) ? [index] : []));
}

/** Nothing if there are no such poses. */
function about(
  poses: readonly number[],
  tone: Finding["tone"],
  text: string,
): Finding[] {
  if (poses.length === 0) return [];
  return [
    {
      tone,
      text: `${poses.length > 1 ? "Poses" : "Pose"} ${formatRuns(poses)}: ${text}`,
    },
  ];
}

function advice(unit: Unit): Finding[] {
  const madeBy = (method: BakedPose["method"]) =>
    posesWhere(
      unit,
      (pose) => pose.status === "done" && pose.method === method,
    );
  const unseen = unseenShare(unit);
  const muchUnseen: Finding = {
    tone: "plain",
    text:
      `No frame drew ${formatPercent(unseen)} of the eye-level picture, so it was filled in from around. ` +
      "Art from a lower camera or in more directions, or a higher eye_tilt, leaves less to fill.",
  };
  return [
    ...(unseen > MUCH_UNSEEN ? [muchUnseen] : []),
    ...about(
      madeBy("relief"),
      "plain",
      "baked frame by frame as a relief, whose back is a guess. A solid needs several directions that show one and the same shape.",
    ),
    ...about(
      madeBy("hull"),
      "plain",
      "shaped without depth, from outlines and colour. A depth layer gives truer roofs and hollows.",
    ),
  ];
}

export function findings(unit: Unit): Finding[] {
  return [
    ...about(
      posesWhere(unit, (pose) => pose.status === "failed"),
      "bad",
      "failed and left blank. The bake's output, or `eyebake status`, gives the reason.",
    ),
    ...unit.warnings.map((text): Finding => ({ tone: "warn", text })),
    ...advice(unit),
  ];
}

/** The worst of a unit in two words; undefined if nothing is wrong. */
export function verdict(unit: Unit): Finding | undefined {
  const failed = posesWhere(unit, (pose) => pose.status === "failed").length;
  if (failed > 0) return { tone: "bad", text: `${failed} failed` };
  const warnings = unit.warnings.length;
  return warnings > 0
    ? { tone: "warn", text: formatCount(warnings, "warning") }
    : undefined;
}
