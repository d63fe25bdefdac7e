// A unit's pictures side by side, which turn, play and zoom together.

import { controls } from "./controls";
import { html, onKeys, onResize } from "./dom";
import { formatNumber } from "./format";
import { onGestures } from "./gestures";
import type { Player } from "./player";
import { type Exhibit, Stage } from "./stage";
import type { Point, Unit } from "./unit";
import { View } from "./view";
import { button } from "./widgets";

/** How far a drag goes for a full turn, in CSS pixels. */
const FULL_TURN_DRAG = 480;
const ZOOM_STEP = 1.5;
const PAN_STEP = 40;

/** From the middle of the stage under a point of the window. */
function fromMiddle(row: HTMLElement, [x, y]: Point): Point {
  const box = [...row.querySelectorAll("canvas")]
    .map((canvas) => canvas.getBoundingClientRect())
    .find(({ right, bottom }) => x <= right && y <= bottom);
  return box
    ? [x - box.left - box.width / 2, y - box.top - box.height / 2]
    : [0, 0];
}

/** Returns the buttons that zoom. */
function steer(
  row: HTMLElement,
  player: Player,
  view: View,
  draw: () => void,
): HTMLElement[] {
  const zoom = (factor: number, at?: Point) => {
    view.zoomBy(factor, at);
    draw();
  };
  const pan = (right: number, down: number) => {
    view.panBy(right, down);
    draw();
  };
  const fit = () => zoom(0);
  let dragged = 0;
  onGestures(row, {
    drag(right, down, shifted) {
      if (view.zoomed || shifted) {
        pan(right, down);
        return;
      }
      // The near side follows the pointer, which turns the unit anticlockwise.
      dragged -= (right / FULL_TURN_DRAG) * player.headings.length;
      const steps = Math.round(dragged);
      dragged -= steps;
      if (steps !== 0) player.turn(steps);
    },
    zoom(factor, at) {
      if (factor < 1 && !view.zoomed) return false;
      zoom(factor, fromMiddle(row, at));
      return true;
    },
  });
  const { body } = player;
  onKeys(row, {
    ArrowLeft: (shift) => (shift ? pan(PAN_STEP, 0) : player.turn(1)),
    ArrowRight: (shift) => (shift ? pan(-PAN_STEP, 0) : player.turn(-1)),
    ArrowUp: (shift) => (shift ? pan(0, PAN_STEP) : body.hold(body.pose - 1)),
    ArrowDown: (shift) =>
      shift ? pan(0, -PAN_STEP) : body.hold(body.pose + 1),
    " ": () => player.play(!player.playing),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "0": fit,
  });
  return [
    button("−", () => zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
    button("+", () => zoom(ZOOM_STEP), { "aria-label": "Zoom in" }),
    button("Fit", fit),
  ];
}

export function turntable(
  unit: Unit,
  exhibits: readonly Exhibit[],
  player: Player,
  tools: HTMLElement | undefined,
  lifetime: AbortSignal,
): HTMLElement {
  const stages = exhibits.map((exhibit) => new Stage(exhibit, unit, player));
  const row = html(
    "div",
    {
      class: "stages",
      tabindex: 0,
      role: "group",
      "aria-label":
        "Turntable: left and right turn, up and down step, space plays, plus and minus zoom",
    },
    stages.map(({ element }) => element),
  );
  const view = new View();
  const scale = html("span", { class: "hint scale" });
  const draw = () => {
    view.paint(stages.map((stage) => stage.update()));
    row.classList.toggle("zoomed", view.zoomed);
    scale.textContent = `${formatNumber(view.scale)}×`;
  };
  let loaded: string | undefined;
  player.follow(() => {
    const { layer, team } = player.stance;
    const needed = `${layer} ${team === "" ? "plain" : "tinted"}`;
    draw();
    if (needed === loaded) return;
    loaded = needed;
    row.setAttribute("aria-busy", "true");
    void Promise.all(stages.map((stage) => stage.load())).then(() => {
      draw();
      row.setAttribute("aria-busy", String(needed !== loaded));
    });
  });
  onResize(row, lifetime, draw);
  return html(
    "section",
    { class: "turntable" },
    row,
    controls(
      player,
      [steer(row, player, view, draw), scale, tools],
      (backdrop) => (row.dataset.backdrop = backdrop),
    ),
  );
}
