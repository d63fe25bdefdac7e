// The report's first page: what to fix, worst first, and the gallery.

import { queryText, routeHref, setQuery } from "../address";
import { type Child, div, html } from "../dom";
import { findings } from "../findings";
import { formatCount, formatNumber, formatPercent } from "../format";
import { Gallery } from "../gallery";
import { paradeLink } from "../parade/parade_page";
import { bakedPoses } from "../unit";
import {
  type Verdict,
  needsLook,
  qualityTone,
  verdictChips,
  verdictOf,
  worstFirst,
} from "../verdict";
import { alarm, heading, link, notice, panel, prose, tile } from "../widgets";
import type { OutFolder } from "./out_folder";

/** Any more are a click away, so that the gallery stays within reach. */
const UNITS_LISTED = 12;

export function unitHref(name: string): string {
  return routeHref("unit", name);
}

/** Of every unit that is there or that failed, worst first. */
export function verdicts({ units, failures }: OutFolder): Verdict[] {
  return [...new Set([...units.keys(), ...failures.keys()])]
    .map((name) => {
      const unit = units.get(name);
      const error = failures.get(name)?.reasons[0]?.error;
      return unit ? verdictOf(unit, error) : { name, error, warnings: 0 };
    })
    .sort(worstFirst);
}

export function failureTexts(folder: OutFolder, name: string): string[] {
  const failure = folder.failures.get(name);
  if (!failure) return [];
  const texts = failure.reasons.map(({ job, error, count }) => {
    const task = job.slice(name.length + 1);
    const others =
      count > 1 ? ` and ${formatCount(count - 1, "other job")}` : "";
    return task === "" ? error : `${task}${others}: ${error}`;
  });
  return failure.stale && folder.units.has(name)
    ? [...texts, "Its pictures and files are those of an earlier bake."]
    : texts;
}

function totals(folder: OutFolder, all: readonly Verdict[]): HTMLElement {
  const baked = [...folder.units.values()].flatMap(bakedPoses);
  const failed = all.filter(({ error }) => error !== undefined);
  const qualities = all.flatMap(({ quality, error }) =>
    error === undefined ? (quality ?? []) : [],
  );
  const mean =
    qualities.reduce((sum, each) => sum + each, 0) / qualities.length;
  return div(
    "tiles",
    alarm("Units failed", failed.length, "bad"),
    alarm(
      "Units to look at",
      all.filter(needsLook).length - failed.length,
      "warn",
    ),
    qualities.length > 0 &&
      tile("Quality, on average", formatPercent(mean), qualityTone(mean)),
    tile("Poses baked", formatNumber(baked.length)),
  );
}

function unitNotice(
  tone: "bad" | "warn" | "plain",
  name: string,
  chips: Child,
  texts: readonly string[],
): HTMLElement {
  return div(
    `notice about ${tone}`,
    div("chips", link(unitHref(name), name), chips),
    html(
      "ul",
      {},
      texts.map((text) => html("li", {}, prose(text))),
    ),
  );
}

/** The address keeps it open, or Back would come to a shorter page. */
function fold(
  key: string,
  summary: string,
  content: Child,
  classes?: string,
): HTMLElement {
  const details = html(
    "details",
    { class: classes, open: queryText(key) !== undefined },
    html("summary", {}, summary),
    div("stack tight", content),
  );
  details.addEventListener("toggle", () =>
    setQuery({ [key]: details.open ? "open" : undefined }),
  );
  return details;
}

function toFix(folder: OutFolder, flagged: readonly Verdict[]): HTMLElement {
  const notices = flagged.map((verdict) => {
    const unit = folder.units.get(verdict.name);
    const failures = failureTexts(folder, verdict.name);
    // An earlier bake's findings may no longer hold.
    const stale = folder.failures.get(verdict.name)?.stale;
    const own = unit && !stale ? findings(unit) : [];
    const tones = failures.length > 0 ? ["warn"] : ["bad", "warn"];
    return unitNotice(
      verdict.error === undefined ? "warn" : "bad",
      verdict.name,
      verdictChips(verdict),
      [
        ...failures,
        ...own
          .filter(({ tone }) => tones.includes(tone))
          .map(({ text }) => text),
      ],
    );
  });
  const failed = flagged.filter(({ error }) => error !== undefined).length;
  const more = notices.splice(Math.max(UNITS_LISTED, failed));
  return panel(
    "What to fix",
    notices.length > 0
      ? notices
      : notice("good", "Nothing. The bake had no warnings."),
    more.length > 0 &&
      fold("more", `${formatCount(more.length, "more unit")} to look at`, more),
  );
}

function dealtWith({ units }: OutFolder): Child {
  const notices = [...units.values()].flatMap(({ name, notes = [] }) =>
    notes.length > 0 ? unitNotice("plain", name, false, notes) : [],
  );
  return (
    notices.length > 0 &&
    fold(
      "notes",
      `Found and dealt with in ${formatCount(notices.length, "unit")}`,
      notices,
      "panel",
    )
  );
}

export function frontPage(folder: OutFolder, lifetime: AbortSignal): Child {
  const all = verdicts(folder);
  const gallery = new Gallery(folder, unitHref, lifetime);
  gallery.show(
    all.map((verdict) => ({
      ...verdict,
      absence: folder.units.has(verdict.name) ? undefined : "Not baked",
    })),
  );
  return [
    div(
      "toolbar",
      heading(
        "Bake report",
        `${formatCount(all.length, "unit")}, each as drawn and from eye level. Open one to turn it and play it.`,
      ),
      paradeLink(routeHref("parade")),
    ),
    folder.refusals.map((text) =>
      notice(
        "bad",
        html(
          "b",
          {},
          "The last bake did not begin, so this is an earlier one. ",
        ),
        prose(text),
      ),
    ),
    folder.unreadable > 0 &&
      notice(
        "bad",
        `${formatCount(folder.unreadable, "unit.json file")} could not be read. Bake those units again.`,
      ),
    totals(folder, all),
    toFix(folder, all.filter(needsLook)),
    dealtWith(folder),
    gallery.element,
  ];
}
