// The buttons and sliders under a unit's pictures.

import { type Attributes, div, html } from "./dom";
import { formatDegrees } from "./format";
import type { Player } from "./player";
import type { Unit } from "./unit";
import { button } from "./widgets";

function toggle(
  player: Player,
  label: string,
  isOn: () => boolean,
  set: (on: boolean) => void,
): HTMLElement {
  const element = button(label, () => set(!isOn()));
  player.follow(() => element.setAttribute("aria-pressed", String(isOn())));
  return element;
}

function slider(
  player: Player,
  label: string,
  range: Attributes,
  read: () => readonly [value: number, text: string],
  set: (value: number) => void,
): HTMLElement {
  const input = html("input", {
    type: "range",
    "aria-label": label,
    min: 0,
    ...range,
  });
  const shown = html("span", { class: "value" });
  input.addEventListener("input", () => set(input.valueAsNumber));
  player.follow(() => {
    const [value, text] = read();
    input.valueAsNumber = value;
    input.setAttribute("aria-valuetext", text);
    shown.textContent = text;
  });
  return html("span", { class: "slider" }, input, shown);
}

function menu(
  label: string,
  choices: readonly string[],
  choose: (index: number) => void,
): HTMLElement {
  const select = html(
    "select",
    { "aria-label": label },
    choices.map((text) => html("option", {}, text)),
  );
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

function turning(player: Player): HTMLElement {
  return div(
    "group",
    toggle(
      player,
      "Turn",
      () => player.spinning,
      (on) => player.spin(on),
    ),
    slider(
      player,
      "Heading",
      { max: player.headings.length - 1 },
      () => [player.column, formatDegrees(player.stance.heading)],
      (column) => player.turn(column - player.column),
    ),
  );
}

function playing(player: Player, poses: number): HTMLElement {
  return div(
    "group",
    toggle(
      player,
      "Play",
      () => player.playing,
      (on) => player.play(on),
    ),
    player.clips.length > 1 &&
      menu(
        "Animation",
        player.clips.map(({ name }) => name),
        (index) => player.choose(index),
      ),
    slider(
      player,
      "Pose",
      { max: poses - 1 },
      () => [player.stance.pose, `pose ${player.stance.pose}`],
      (pose) => player.hold(pose),
    ),
  );
}

function aiming(player: Player): HTMLElement {
  return div(
    "group",
    toggle(
      player,
      "Turret",
      () => player.stance.showTurret,
      (showTurret) => player.set({ showTurret }),
    ),
    slider(
      player,
      "Aim",
      { min: -180, max: 180, step: 11.25 },
      () => [player.stance.aim, formatDegrees(player.stance.aim)],
      (aim) => player.set({ aim }),
    ),
  );
}

/** viewer.css draws them. */
const BACKDROPS = ["Studio", "Checks", "Black", "White"];

export function controls(
  unit: Unit,
  player: Player,
  showLayer: (layer: string) => void,
  setBackdrop: (backdrop: string) => void,
): HTMLElement {
  // A browser keeps 8 of the depth sheet's 16 bits, which leaves it flat grey.
  const layers = unit.eye?.layers.filter((layer) => layer !== "depth") ?? [];
  return div(
    "controls",
    player.headings.length > 1 && turning(player),
    unit.poses.length > 1 && playing(player, unit.poses.length),
    unit.turret && aiming(player),
    div(
      "group",
      layers.length > 1 &&
        menu("Layer", layers, (index) => showLayer(layers[index] ?? "color")),
      menu("Backdrop", BACKDROPS, (index) =>
        setBackdrop(BACKDROPS[index] ?? ""),
      ),
    ),
  );
}
