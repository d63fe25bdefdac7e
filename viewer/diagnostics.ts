// The figures behind a unit's bake: what to fix, the camera, and each pose.

import { Chart } from "./chart";
import { type Child, div, html } from "./dom";
import { type Finding, MUCH_UNSEEN, findings } from "./findings";
import { formatDegrees, formatNumber, formatPercent } from "./format";
import type { Player } from "./player";
import type { Pose, Unit } from "./unit";
import {
  bar,
  button,
  chip,
  facts,
  hint,
  notice,
  panel,
  prose,
} from "./widgets";

const TILT_SOURCES: Record<string, string> = {
  roster: "set in the roster",
  outlines: "fitted to the outlines",
  hull: "from its hull",
  turret: "from its turret",
  normals: "from the normals",
  other_units: "from the other units",
  default: "assumed",
};
const TILT_TICK = 15;

function formatPixels(pixels: number): string {
  return `${pixels.toFixed(2)} px`;
}

function findingsPanels(unit: Unit): Child {
  const all = findings(unit);
  const notices = (list: readonly Finding[]) =>
    list.map(({ tone, text }) => notice(tone, prose(text)));
  const flaws = notices(all.filter(({ tone }) => tone !== "plain"));
  const advice = notices(all.filter(({ tone }) => tone === "plain"));
  const notes = notices(
    (unit.notes ?? []).map((text) => ({ tone: "plain", text })),
  );
  return [
    panel(
      "What to fix",
      flaws.length > 0
        ? flaws
        : notice("good", "Nothing. The bake had no warnings."),
    ),
    advice.length > 0 && panel("What could be better", advice),
    notes.length > 0 && panel("Found and dealt with", notes),
  ];
}

function tiltCurve(unit: Unit, lifetime: AbortSignal): HTMLElement[] {
  const points = unit.calibration.tilt_curve;
  const first = points[0]?.[0] ?? 0;
  const last = points.at(-1)?.[0] ?? 0;
  if (last <= first) return [];
  const tick = last - first > 90 ? 2 * TILT_TICK : TILT_TICK;
  const chart = new Chart(
    {
      label: "Tilt curve",
      formatX: formatDegrees,
      formatY: (pixels) => `${formatNumber(pixels)} px`,
      mark: unit.tilt,
    },
    lifetime,
  );
  chart.show({ first, last, tick }, [
    { name: "Outlines disagree by", tone: "accent", style: "area", points },
  ]);
  return [
    chart.element,
    hint(
      "One sharp dip, to under a pixel, means that the directions show one solid through one camera. " +
        "A flat or high curve means perspective, wrong headings, or frames that were drawn one by one.",
    ),
  ];
}

function cameraPanel(unit: Unit, lifetime: AbortSignal): HTMLElement {
  const { source, residual, hull_tilt, normals_tilt, axis_offset, depth_code } =
    unit.calibration;
  const rows: [string, string][] = [
    ["Tilt", `${formatDegrees(unit.tilt)}, ${TILT_SOURCES[source] ?? source}`],
  ];
  if (residual !== null) rows.push(["Left over", formatPixels(residual)]);
  if (hull_tilt !== null)
    rows.push(["Tilt by the hull", formatDegrees(hull_tilt)]);
  if (normals_tilt !== null)
    rows.push(["Tilt by the normals", formatDegrees(normals_tilt)]);
  rows.push(["Axis from the pivot", formatPixels(axis_offset)]);
  rows.push([
    "Depth",
    depth_code
      ? `${formatNumber(depth_code.per_pixel)} levels a pixel`
      : "none",
  ]);
  return panel("The art's camera", tiltCurve(unit, lifetime), facts(rows));
}

function poseCells(pose: Pose): HTMLElement[] {
  if (pose.status === "failed")
    return [html("td", { colspan: 7 }, chip("failed", "bad"))];
  const unseen = formatPercent(pose.unseen);
  const tone = pose.unseen > MUCH_UNSEEN ? "warn" : "busy";
  return [
    pose.quality === undefined ? "" : formatPercent(pose.quality),
    pose.method,
    String(pose.views),
    formatPercent(pose.agreement),
    pose.fit === undefined ? "" : formatPercent(pose.fit),
    formatPercent(pose.symmetry),
    html(
      "span",
      { class: "share" },
      unseen,
      bar(`${unseen} unseen`, [[pose.unseen, tone]]),
    ),
  ].map((cell) => html("td", {}, cell));
}

function posesPanel(unit: Unit, player: Player): HTMLElement {
  const rows = unit.poses.map((pose, index) => {
    const show = button(String(index), () => player.body.hold(index), {
      "aria-label": `Show pose ${index}`,
    });
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, show),
      html("td", {}, String(pose.source_frame)),
      poseCells(pose),
    );
  });
  let shown: HTMLElement | undefined;
  player.follow(() => {
    shown?.removeAttribute("aria-current");
    shown = rows[player.stance.pose];
    shown?.setAttribute("aria-current", "true");
  });
  const columns = [
    "Pose",
    "Frame",
    "Quality",
    "Method",
    "Views",
    "Agreement",
    "Fit",
    "Symmetry",
    "Unseen",
  ];
  const head = columns.map((name) => html("th", { scope: "col" }, name));
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, head)),
    html("tbody", {}, rows),
  );
  return panel(
    "Poses",
    div("scroller", table),
    hint(
      "Quality is the overlap with the true eye-level outline that eyebake expects. " +
        "Agreement is how well the outlines fit one solid, and fit is how well the model gives the art back. " +
        "Unseen is the share of the eye-level picture that no frame drew.",
    ),
  );
}

export function diagnostics(
  unit: Unit,
  player: Player,
  lifetime: AbortSignal,
): HTMLElement {
  return div(
    "columns",
    div("stack", findingsPanels(unit), posesPanel(unit, player)),
    cameraPanel(unit, lifetime),
  );
}
