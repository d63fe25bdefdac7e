// OUT/index.html. report_page.cc has put each unit.json into the document, since
// a page on disk may show the files beside it but not read them.

import { type Child, div } from "./dom";
import { findings, verdict } from "./findings";
import { formatCount, formatNumber, formatPercent } from "./format";
import { Gallery } from "./gallery";
import { Shell, routeHref } from "./shell";
import {
  type Bake,
  type Unit,
  bakedPoses,
  fileUrl,
  loadPicture,
  unseenShare,
} from "./unit";
import { unitPage } from "./unit_page";
import { alarm, heading, link, notice, panel, tile } from "./widgets";

function parseUnit(text: string): Unit | undefined {
  try {
    const unit = JSON.parse(text) as Unit;
    // This throws at whatever lacks a unit's parts.
    findings(unit);
    return typeof unit.name === "string" ? unit : undefined;
  } catch {
    return undefined;
  }
}

const texts = [...document.querySelectorAll("script.unit")].map(
  (script) => script.textContent ?? "",
);
const units = texts.flatMap((text) => parseUnit(text) ?? []);

const folder: Bake = {
  unit: (name) => Promise.resolve(units.find((unit) => unit.name === name)),
  picture: (unit, path) =>
    loadPicture(`./${fileUrl(unit, path)}`, `${unit}/${path}`),
};

function unitHref(name: string): string {
  return routeHref("unit", name);
}

function totals(flagged: number): HTMLElement {
  const baked = units.flatMap(bakedPoses).length;
  const failed = units.flatMap(({ poses }) => poses).length - baked;
  const unseen =
    units.reduce((sum, unit) => sum + unseenShare(unit), 0) /
    (units.length || 1);
  return div(
    "tiles",
    tile("Poses baked", formatNumber(baked)),
    alarm("Poses failed", failed, "bad"),
    alarm("Units to look at", flagged, "warn"),
    tile("Unseen, on average", formatPercent(unseen)),
  );
}

function toFix(flagged: readonly Unit[]): HTMLElement {
  const notices = (wanted: "bad" | "warn") =>
    flagged.flatMap((unit) =>
      findings(unit)
        .filter(({ tone }) => tone === wanted)
        .map(({ tone, text }) =>
          notice(tone, link(unitHref(unit.name), unit.name), " ", text),
        ),
    );
  return panel(
    "What to fix",
    div("scroller short stack", notices("bad"), notices("warn")),
  );
}

function frontPage(lifetime: AbortSignal): Child {
  document.title = "Bake report";
  const flagged = units.filter((unit) => verdict(unit));
  const unreadable = texts.length - units.length;
  const gallery = new Gallery(folder, unitHref, lifetime);
  gallery.show(units);
  return [
    heading(
      "Bake report",
      `${formatCount(units.length, "unit")}, each as drawn and from eye level. Open one to turn it and play it.`,
    ),
    unreadable > 0 &&
      notice(
        "bad",
        `${formatCount(unreadable, "unit.json file")} could not be read. Bake those units again.`,
      ),
    totals(flagged.length),
    flagged.length > 0 && toFix(flagged),
    gallery.element,
  ];
}

async function route(
  [page, name = ""]: readonly string[],
  lifetime: AbortSignal,
): Promise<Child> {
  if (page !== "unit") return frontPage(lifetime);
  const back = link(routeHref(), "All units");
  const unit = await folder.unit(name);
  if (!unit)
    return heading(
      "No such unit",
      `This report has no unit named “${name}”.`,
      back,
    );
  document.title = `${name} · Bake report`;
  const names = units.map((each) => each.name);
  return unitPage(
    { bake: folder, unit, back, names, href: unitHref },
    lifetime,
  );
}

void new Shell(route).open();
