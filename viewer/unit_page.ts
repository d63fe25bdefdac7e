// The page of one unit, as the report and the farm's gallery share it.

import { diagnostics } from "./diagnostics";
import { type Child, atEnd, html } from "./dom";
import { formatCount, formatPercent } from "./format";
import { Player } from "./player";
import { type Exhibit, turntable } from "./turntable";
import { type Bake, type Unit, unseenShare } from "./unit";
import { heading, link } from "./widgets";

export interface UnitPageOptions {
  bake: Bake;
  unit: Unit;
  /** The link to the list of units. */
  back: Child;
  /** That list, and the address of each. */
  names: readonly string[];
  href: (name: string) => string;
  /** Shown beside the art and the result. */
  compare?: Exhibit;
  /** What goes between the pictures and the diagnostics. */
  extras?: (player: Player) => Child;
}

export function summary(unit: Unit): string {
  return `${formatCount(unit.poses.length, "pose")} · ${formatPercent(unseenShare(unit))} unseen`;
}

function neighbours({ unit, names, href }: UnitPageOptions): HTMLElement {
  const place = names.indexOf(unit.name);
  const [before, after] = [names[place - 1], names[place + 1]];
  return html(
    "span",
    { class: "neighbours" },
    before !== undefined && link(href(before), `← ${before}`),
    after !== undefined && link(href(after), `${after} →`),
  );
}

export function unitPage(
  options: UnitPageOptions,
  lifetime: AbortSignal,
): Child {
  const { bake, unit, back, compare, extras } = options;
  const player = new Player(unit);
  atEnd(lifetime, () => player.stop());
  const exhibits: Exhibit[] = [
    { title: "Art", bake, unit, viewpoint: "art" },
    { title: "Eye level", bake, unit, viewpoint: "eye" },
    ...(compare ? [compare] : []),
  ];
  const details = [
    unit.kind,
    formatCount(player.headings.length, "direction"),
    summary(unit),
  ];
  return [
    heading(unit.name, details.join(" · "), [back, neighbours(options)]),
    turntable(unit, exhibits, player, lifetime),
    extras?.(player),
    diagnostics(unit, player, lifetime),
  ];
}
