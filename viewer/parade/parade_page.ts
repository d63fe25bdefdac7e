// The parade ground: every unit at true scale on one field, to walk among.

import { queryText } from "../address";
import { type Child, div, html, patch } from "../dom";
import { formatCount, messageOf } from "../format";
import type { Bake, Unit } from "../unit";
import { heading, hint, notice, prose } from "../widgets";
import { Actor, type Role, roleOf } from "./actor";
import { Tour } from "./tour";

export interface ParadeOptions {
  bake: Bake;
  names: readonly string[];
  back: Child;
  /** The address of a unit's page. */
  href: (name: string) => string;
}

const LOADS_AT_ONCE = 4;
/** In seconds, between one unit's animation and the next one's. */
const PHASE_STEP = 1.37;

export function paradeLink(href: string): HTMLElement {
  return html("a", { class: "button primary", href }, "Walk the parade ground");
}

/** A turret stands on its hull, and not by itself. */
function castOf(units: readonly Unit[], animation: string): Role[] {
  const byName = new Map(units.map((unit) => [unit.name, unit]));
  const carried = new Set(units.map(({ turret }) => turret?.unit));
  return units
    .filter(({ name }) => !carried.has(name))
    .map((unit) =>
      roleOf(unit, unit.turret && byName.get(unit.turret.unit), animation),
    );
}

/** In the order of `cast`, less those that cannot be shown. */
async function loadActors(
  bake: Bake,
  cast: readonly Role[],
  progress: HTMLElement,
  absences: HTMLElement,
  lifetime: AbortSignal,
): Promise<Actor[]> {
  const actors: (Actor | undefined)[] = [];
  const waiting = cast.entries();
  const loadInTurn = async () => {
    for (const [index, role] of waiting) {
      if (lifetime.aborted) return;
      patch(progress, `Loading unit ${index + 1} of ${cast.length}…`);
      try {
        actors[index] = await Actor.load(bake, role, index * PHASE_STEP);
      } catch (error) {
        const text = `${role.unit.name} is not on the field: ${messageOf(error)}`;
        absences.append(notice("warn", prose(text)));
      }
    }
  };
  await Promise.all(Array.from({ length: LOADS_AT_ONCE }, loadInTurn));
  return actors.filter((actor) => actor !== undefined);
}

export async function paradePage(
  options: ParadeOptions,
  lifetime: AbortSignal,
): Promise<Child> {
  const { bake, names, back, href } = options;
  const units = (
    await Promise.all(names.map((name) => bake.unit(name)))
  ).filter((unit) => unit !== undefined);
  const cast = castOf(units, queryText("animation") ?? "");
  const canvas = html("canvas", {
    tabindex: 0,
    autofocus: true,
    role: "application",
    "aria-label":
      "Parade ground: W, A, S and D walk, and the arrow keys walk and turn",
  });
  const progress = html("p", { class: "message", role: "status" });
  const stage = html("figure", { class: "stage" }, canvas, progress);
  const element = html(
    "section",
    { class: "turntable parade", "aria-busy": "true" },
    stage,
  );
  const absences = div("stack tight");
  // Only the models tell how much room each unit needs.
  const open = async () => {
    const actors = await loadActors(bake, cast, progress, absences, lifetime);
    lifetime.throwIfAborted();
    if (actors.length === 0) throw new Error("no unit has a model yet.");
    const tour = new Tour(canvas, actors, href, lifetime);
    stage.append(...tour.overlays);
    element.append(tour.controls(element));
    patch(progress);
  };
  void open()
    .catch((error: unknown) =>
      patch(progress, `The field cannot be shown: ${messageOf(error)}`),
    )
    .finally(() => element.setAttribute("aria-busy", "false"));
  return [
    heading(
      "Parade ground",
      `${formatCount(cast.length, "unit")} at true scale, on slabs of 4 m.`,
      back,
    ),
    element,
    hint(
      "Walk with W, A, S and D, the arrow keys, the wheel or the stick. Drag to look around, or click to steer by the mouse until Esc. Shift runs, and E and Q rise and sink.",
    ),
    absences,
  ];
}
