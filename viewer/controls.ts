// The buttons and sliders under a unit's pictures.

import { type Attributes, type Child, div, html } from "./dom";
import { formatDegrees } from "./format";
import type { Player } from "./player";
import { TEAM_COLORS } from "./team_colors";
import type { Timeline } from "./timeline";
import { type Choice, button, menu } from "./widgets";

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

function stepping(
  player: Player,
  timeline: Timeline,
  [clipLabel, poseLabel]: readonly [string, string],
  choose: (index: number) => void,
): Child {
  const clips = timeline.clips.map(({ name }, index): Choice => [
    String(index),
    name,
  ]);
  return (
    timeline.poses > 1 && [
      clips.length > 1 &&
        menu(clipLabel, clips, "0", (index) => choose(Number(index))),
      slider(
        player,
        poseLabel,
        { max: timeline.poses - 1 },
        () => [timeline.pose, `pose ${timeline.pose}`],
        (pose) => timeline.hold(pose),
      ),
    ]
  );
}

function playing(player: Player): Child {
  const { body, turret } = player;
  return (
    Math.max(body.poses, turret?.poses ?? 0) > 1 &&
    div(
      "group",
      toggle(
        player,
        "Play",
        () => player.playing,
        (on) => player.play(on),
      ),
      stepping(player, body, ["Animation", "Pose"], (index) =>
        player.choose(index),
      ),
      turret &&
        stepping(
          player,
          turret,
          ["Turret's animation", "Turret's pose"],
          (index) => turret.choose(index),
        ),
    )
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

/** `tools` go in the second row, before the menus. */
export function controls(
  player: Player,
  tools: Child,
  setBackdrop: (backdrop: string) => void,
): HTMLElement {
  const { layers, stance } = player;
  return div(
    "controls",
    player.headings.length > 1 && turning(player),
    playing(player),
    player.turret && aiming(player),
    div(
      "group wide",
      tools,
      layers.length > 1 &&
        menu("Layer", layers, stance.layer, (layer) => player.set({ layer })),
      layers.includes("team") &&
        menu(
          "Player",
          [["", "as drawn"], ...TEAM_COLORS.keys()],
          stance.team,
          (team) => player.set({ team }),
        ),
      menu("Backdrop", BACKDROPS, "Studio", setBackdrop),
    ),
  );
}
