// The page of one unit, as the report and the farm's gallery share it.

import { diagnostics } from "./diagnostics";
import { type Child, atEnd, html } from "./dom";
import { formatCount, formatSummary } from "./format";
import { Player } from "./player";
import type { Exhibit } from "./stage";
import { linkStance } from "./stance_link";
import { turntable } from "./turntable";
import { type Bake, type Unit, turretOf } from "./unit";
import { verdictChips, verdictOf } from "./verdict";
import { heading, link } from "./widgets";

export interface UnitPageOptions {
  bake: Bake;
  name: string;
  /** The link to the list of units. */
  back: Child;
  /** That list, and the address of each. */
  names: readonly string[];
  href: (name: string) => string;
  /** Why it failed, if it did, and whatever else must be read first. */
  notices: Child;
  error?: string;
  /** Shown beside the art and the result, and the menu that chooses it. */
  compare?: Exhibit;
  chooser?: HTMLElement;
  /** What goes between the pictures and the diagnostics. */
  model: (unit: Unit, player: Player) => Child;
  files: Child;
}

function neighbours({ name, names, href }: UnitPageOptions): HTMLElement {
  const place = names.indexOf(name);
  const [before, after] = [names[place - 1], names[place + 1]];
  return html(
    "span",
    { class: "neighbours" },
    before !== undefined && link(href(before), `← ${before}`),
    after !== undefined && link(href(after), `${after} →`),
  );
}

/** A unit that is not baked has only its notices. */
export async function unitPage(
  options: UnitPageOptions,
  lifetime: AbortSignal,
): Promise<Child> {
  const { bake, name, notices, error, compare, chooser, files } = options;
  const trail = [options.back, neighbours(options)];
  const unit = await bake.unit(name);
  if (!unit) {
    const chips = verdictChips({ name, error, warnings: 0 });
    return [heading(name, chips, trail), notices];
  }
  const player = new Player(unit, await turretOf(bake, unit));
  if (lifetime.aborted) return undefined;
  atEnd(lifetime, () => player.stop());
  linkStance(player, lifetime);
  const exhibits: Exhibit[] = [
    { title: "Art", bake, unit, viewpoint: "art" },
    { title: "Eye level", bake, unit, viewpoint: "eye" },
    ...(compare ? [compare] : []),
  ];
  const details = [
    unit.kind,
    formatCount(player.headings.length, "direction"),
    formatSummary(unit),
  ];
  const chips = verdictChips(verdictOf(unit, error));
  return [
    heading(
      name,
      [details.join(" · "), " ", html("span", { class: "chips" }, chips)],
      trail,
    ),
    notices,
    turntable(unit, exhibits, player, chooser, lifetime),
    options.model(unit, player),
    diagnostics(unit, player, lifetime),
    files,
  ];
}
