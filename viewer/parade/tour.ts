// A visit to the field: its menus, the name of what is in sight, and its link.

import { hashWith, queryText, queryWriter, setQuery } from "../address";
import { div, html, patch } from "../dom";
import { formatNumber } from "../format";
import { TEAM_COLORS } from "../team_colors";
import { button, link, menu } from "../widgets";
import type { Actor } from "./actor";
import { Field } from "./field";
import { WalkInput } from "./walk_input";

const TEAMS = [...TEAM_COLORS.keys()];

export class Tour {
  /** They lie over the canvas. */
  readonly overlays: HTMLElement[];
  private readonly field: Field;
  private readonly nameplate = html("p", { class: "nameplate" });
  private readonly writeQuery: ReturnType<typeof queryWriter>;
  private named: Actor | undefined;

  /** `href` gives the address of a unit's page. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly actors: readonly Actor[],
    private readonly href: (name: string) => string,
    lifetime: AbortSignal,
  ) {
    const input = new WalkInput(canvas, lifetime);
    this.overlays = [this.nameplate, input.stick];
    this.writeQuery = queryWriter(lifetime);
    this.field = new Field(
      canvas,
      actors,
      input,
      (moved) => this.drawn(moved),
      lifetime,
    );
    this.field.walker.followLink();
    this.paint(queryText("team") ?? "");
    const at = queryText("at");
    if (at !== undefined) this.visit(at);
  }

  /** `whole` is what fills the screen when that is asked for. */
  controls(whole: HTMLElement): HTMLElement {
    const { field, actors } = this;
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
        : whole.requestFullscreen());
      chosen();
    };
    const names = actors.map(({ role }) => role.unit.name).sort();
    const animations = new Set(
      actors.flatMap(({ role }) =>
        Object.keys({ ...role.unit.animations, ...role.turret?.animations }),
      ),
    );
    return div(
      "controls",
      play,
      menu(
        "Go to",
        [["", "the entrance"], ...names],
        queryText("at") ?? "",
        (name) => {
          this.visit(name);
          chosen();
        },
      ),
      menu(
        "Player",
        [["", "mixed"], ...TEAMS, ["none", "as drawn"]],
        queryText("team") ?? "",
        (team) => {
          setQuery({ team });
          this.paint(team);
          chosen();
        },
      ),
      animations.size > 1 &&
        menu(
          "Animation",
          [["", "on parade"], ...[...animations].sort()],
          queryText("animation") ?? "",
          // Only the poses that play are loaded, so the page starts again.
          (animation) => location.replace(hashWith({ animation })),
        ),
      document.fullscreenEnabled && button("Full screen", fullScreen),
    );
  }

  /** With no `team`, the units take the players in turn. */
  private paint(team: string): void {
    this.actors.forEach(({ model }, index) =>
      model.setTeam(team || (TEAMS[index % TEAMS.length] ?? "")),
    );
  }

  /** A turret's name leads to its hull, and any other to the entrance. */
  private visit(name: string): void {
    const { walker } = this.field;
    const actor = this.actors.find(
      ({ role }) => role.unit.name === name || role.turret?.name === name,
    );
    if (actor) walker.visit(actor, this.actors);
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
        link(this.href(actor.role.unit.name), actor.role.unit.name),
        html("span", {}, ` ${formatNumber(actor.height)} m tall`),
      ],
    );
  }
}
