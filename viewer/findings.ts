// What an artist should know about a unit, worst first.

import { formatPercent, formatRuns } from "./format";
import {
  type BakedPose,
  type Pose,
  type Unit,
  bakedPoses,
  reachOf,
  unseenShare,
} from "./unit";
import { hasFewViews, isLowQuality, verdictOf } from "./verdict";

export interface Finding {
  /** A failure, something that needs a person, or what its figures suggest. */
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
      "Art from a lower camera or in more directions, or a higher `eye_tilt`, leaves less to fill.",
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
      "shaped without depth, from outlines and colour. A `depth` layer gives truer roofs and hollows.",
    ),
  ];
}

/** Where the bake's estimate of `quality` finds most of its faults. */
const STEEP_TILT = 55;
const SMALL_PIXELS = 24;
const POOR_FIT = 0.9;

const CORRECTIONS = "You can also correct it with `retouch` or `model`.";

function likeliestCause(unit: Unit, worst: BakedPose): string {
  if (worst.method === "building")
    return "One picture leaves its back open; `wall_height`, `footprint` and `roof` steer it.";
  if (worst.method === "relief")
    return "Its directions do not show one solid; `depth` would help.";
  if (unit.tilt >= STEEP_TILT)
    return "It is drawn from so high that its sides hardly show; `depth` would help.";
  if (reachOf(unit) < SMALL_PIXELS)
    return "Its parts are only a few pixels wide; larger art would help.";
  return (worst.fit ?? 1) < POOR_FIT
    ? "The model does not quite give the art back; check `pivot`, `headings` and `tilt`."
    : "The outlines leave its hollows open; more directions, or `depth`, would help.";
}

/** The bake itself warns only of the lowest quality, with its cause. */
function lowQuality(unit: Unit): Finding[] {
  const [worst] = bakedPoses(unit).sort(
    (a, b) => (a.quality ?? 1) - (b.quality ?? 1),
  );
  if (unit.warnings.some((text) => text.includes("`quality`")))
    return [{ tone: "warn", text: CORRECTIONS }];
  const cause = hasFewViews(verdictOf(unit))
    ? "So few directions leave lumps where no outline cuts; more, or `depth`, would help."
    : worst &&
      isLowQuality(unit.quality) &&
      isLowQuality(worst.quality) &&
      likeliestCause(unit, worst);
  return cause ? [{ tone: "warn", text: `${cause} ${CORRECTIONS}` }] : [];
}

export function findings(unit: Unit): Finding[] {
  return [
    ...about(
      posesWhere(unit, (pose) => pose.status === "failed"),
      "bad",
      "failed and left blank.",
    ),
    ...unit.warnings.map((text): Finding => ({ tone: "warn", text })),
    ...lowQuality(unit),
    ...advice(unit),
  ];
}
