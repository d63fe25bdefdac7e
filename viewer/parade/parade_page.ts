// The parade ground: every unit at true scale on one field, to walk among.

import { hashWith, queryText, queryWriter, setQuery } from "../address";
import { type Child, div, html, patch } from "../dom";
import { formatCount, formatNumber, messageOf } from "../format";
import { TEAM_COLORS } from "../team_colors";
import type { Bake, Unit } from "../unit";
import { button, heading, hint, link, menu, notice, prose } from "../widgets";
import { Actor, type Role, roleOf } from "./actor";
import { Field } from "./field";
import { type Formation, formUp } from "./formation";
import { WalkInput } from "./walk_input";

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
const TEAMS = [...TEAM_COLORS.keys()];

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

class Parade {
  readonly element: HTMLElement;
  readonly absences = div("stack tight");
  private readonly field: Field;
  private readonly formation: Formation;
  private readonly canvas = html("canvas", {
    tabindex: 0,
    autofocus: true,
    role: "application",
    "aria-label":
      "Parade ground: W, A, S and D walk, and the arrow keys walk and turn",
  });
  private readonly progress = html("p", { class: "message", role: "status" });
  private readonly nameplate = html("p", { class: "nameplate" });
  private readonly writeQuery: ReturnType<typeof queryWriter>;
  private walked = false;
  private named: Actor | undefined;
  private team = queryText("team") ?? "";

  constructor(
    private readonly options: ParadeOptions,
    private readonly cast: readonly Role[],
    private readonly lifetime: AbortSignal,
  ) {
    const input = new WalkInput(this.canvas, lifetime);
    this.formation = formUp(
      cast.map(({ radius, unit }) => ({
        radius,
        building: unit.kind === "building",
      })),
    );
    this.writeQuery = queryWriter(lifetime);
    this.field = new Field(
      this.canvas,
      this.formation,
      input,
      (moved) => {
        this.walked ||= moved;
        this.drawn(moved);
      },
      lifetime,
    );
    this.field.walker.followLink();
    this.element = html(
      "section",
      { class: "turntable parade", "aria-busy": "true" },
      html(
        "figure",
        { class: "stage" },
        this.canvas,
        this.nameplate,
        input.stick,
        this.progress,
      ),
    );
  }

  /** The units come as they load, the small ones first. */
  async load(): Promise<void> {
    const { cast, field, lifetime } = this;
    const target = queryText("at");
    const isTarget = ({ unit, turret }: Role) =>
      target !== undefined && [unit.name, turret?.name].includes(target);
    const waiting = [...cast.entries()].sort(
      ([, a], [, b]) =>
        Number(isTarget(b)) - Number(isTarget(a)) || a.radius - b.radius,
    );
    let visited = "";
    const loadInTurn = async () => {
      for (let next; !lifetime.aborted && (next = waiting.shift());) {
        const [index, role] = next;
        const place = this.formation.places[index] ?? { x: 0, z: 0 };
        try {
          const actor = await Actor.load(
            this.options.bake,
            role,
            place,
            index * PHASE_STEP,
          );
          field.add(actor);
          this.paint(actor);
          if (isTarget(role)) this.visit((visited = role.unit.name));
        } catch (error) {
          const text = `${role.unit.name} is not on the field: ${messageOf(error)}`;
          this.absences.append(notice("warn", prose(text)));
        }
        patch(
          this.progress,
          `${field.actors.length} of ${cast.length} have arrived…`,
        );
      }
    };
    await Promise.all(Array.from({ length: LOADS_AT_ONCE }, loadInTurn));
    // Its neighbours have come since, and may be in the way.
    if (visited && !this.walked) this.visit(visited);
    patch(
      this.progress,
      field.actors.length === 0 && "No unit has a model to show.",
    );
    this.element.setAttribute("aria-busy", "false");
  }

  controls(animations: readonly string[]): HTMLElement {
    const { field } = this;
    // The keys must go on walking after a choice.
    const chosen = () => {
      field.redraw();
      this.canvas.focus({ preventScroll: true });
    };
    const play = button(
      "Play",
      () => {
        field.playing = !field.playing;
        play.setAttribute("aria-pressed", String(field.playing));
        chosen();
      },
      { "aria-pressed": String(field.playing) },
    );
    const fullScreen = () => {
      void (document.fullscreenElement
        ? document.exitFullscreen()
        : this.element.requestFullscreen());
      chosen();
    };
    const names = this.cast.map(({ unit }) => unit.name).sort();
    return div(
      "controls",
      play,
      menu(
        "Go to",
        [["", "the entrance"], ...names],
        queryText("at") ?? "",
        (name) => {
          this.walked = true;
          this.visit(name);
          chosen();
        },
      ),
      menu(
        "Player",
        [["", "mixed"], ...TEAMS, ["none", "as drawn"]],
        this.team,
        (team) => {
          this.team = team;
          setQuery({ team });
          for (const actor of field.actors) this.paint(actor);
          chosen();
        },
      ),
      animations.length > 1 &&
        menu(
          "Animation",
          [["", "on parade"], ...animations],
          queryText("animation") ?? "",
          (animation) =>
            // Only the poses that play are loaded, so the page starts again.
            location.replace(hashWith({ animation })),
        ),
      document.fullscreenEnabled && button("Full screen", fullScreen),
    );
  }

  private paint({ model, role }: Actor): void {
    model.setTeam(
      this.team || (TEAMS[this.cast.indexOf(role) % TEAMS.length] ?? ""),
    );
  }

  private visit(name: string): void {
    const { walker, actors } = this.field;
    const actor = actors.find(({ role }) => role.unit.name === name);
    if (actor) walker.visit(actor, actors);
    else walker.enter();
    this.drawn(true);
  }

  private drawn(moved: boolean): void {
    if (moved) this.writeQuery({ at: undefined, ...this.field.walker.query });
    const actor = this.field.lookedAt();
    if (actor === this.named) return;
    this.named = actor;
    patch(
      this.nameplate,
      actor && [
        link(this.options.href(actor.role.unit.name), actor.role.unit.name),
        html("span", {}, ` ${formatNumber(actor.height)} m tall`),
      ],
    );
  }
}

export async function paradePage(
  options: ParadeOptions,
  lifetime: AbortSignal,
): Promise<Child> {
  const { bake, names, back } = options;
  const units = (
    await Promise.all(names.map((name) => bake.unit(name)))
  ).filter((unit) => unit !== undefined);
  const cast = castOf(units, queryText("animation") ?? "");
  const title = heading(
    "Parade ground",
    `${formatCount(cast.length, "unit")} at true scale, on slabs of 4 m.`,
    back,
  );
  if (cast.length === 0)
    return [title, notice("plain", "No unit has been baked yet.")];
  let parade: Parade;
  try {
    parade = new Parade(options, cast, lifetime);
  } catch (error) {
    return [
      title,
      notice("bad", `The field cannot be shown: ${messageOf(error)}`),
    ];
  }
  const animations = new Set(
    units.flatMap((unit) => Object.keys(unit.animations)),
  );
  parade.element.append(parade.controls([...animations].sort()));
  void parade.load();
  return [
    title,
    parade.element,
    hint(
      "Walk with W, A, S and D, the arrow keys, the wheel or the stick. Drag to look around, or click to steer by the mouse until Esc. Shift runs, and E and Q rise and sink.",
    ),
    parade.absences,
  ];
}
