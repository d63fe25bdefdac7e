// The panel in which to walk around a unit's model.

import {
  div,
  html,
  onDrag,
  onKeys,
  onResize,
  patch,
} from "../../../viewer/dom";
import { messageOf } from "../../../viewer/format";
import type { Player } from "../../../viewer/player";
import type { Unit } from "../../../viewer/unit";
import { button, hint } from "../../../viewer/widgets";
import type { ModelStage } from "./model_stage";

/** In radians. */
const TURN_PER_PIXEL = 0.008;
const TURN_PER_KEY = 0.13;
/** What one step does to the distance. */
const STEP = 1.15;

/** Returns the buttons that stand in for keys on a phone. */
function steer(canvas: HTMLCanvasElement, stage: ModelStage): HTMLElement[] {
  const closer = () => stage.approach(STEP);
  const farther = () => stage.approach(1 / STEP);
  onDrag(canvas, (right, down) =>
    stage.walk(-right * TURN_PER_PIXEL, down * TURN_PER_PIXEL),
  );
  onKeys(canvas, {
    ArrowLeft: () => stage.walk(-TURN_PER_KEY, 0),
    ArrowRight: () => stage.walk(TURN_PER_KEY, 0),
    ArrowUp: closer,
    ArrowDown: farther,
    PageUp: () => stage.walk(0, TURN_PER_KEY),
    PageDown: () => stage.walk(0, -TURN_PER_KEY),
    Home: () => stage.reset(),
  });
  return [
    button("Closer", closer),
    button("Farther", farther),
    button("Eye level", () => stage.reset()),
  ];
}

export function modelPanel(
  model: Promise<Blob>,
  unit: Unit,
  player: Player,
  lifetime: AbortSignal,
): HTMLElement {
  const canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label":
      "Model: left and right walk around it, up and down walk closer and farther",
  });
  const message = html("p", { class: "message" }, "Loading…");
  const buttons = div("group");
  const element = html(
    "section",
    { class: "turntable model", "aria-busy": "true" },
    html(
      "figure",
      { class: "stage" },
      canvas,
      html("figcaption", {}, "Model"),
      message,
    ),
    div(
      "controls",
      hint("Drag, or use the arrow keys, to walk around it."),
      buttons,
    ),
  );
  const open = async () => {
    const [{ ModelStage }, blob] = await Promise.all([
      import("./model_stage.js"),
      model,
    ]);
    const stage = await ModelStage.open(
      canvas,
      await blob.arrayBuffer(),
      unit,
      lifetime,
    );
    buttons.append(...steer(canvas, stage));
    player.follow(() => stage.strike(player.stance));
    onResize(canvas, lifetime, () => stage.draw());
    patch(message);
  };
  void open()
    .catch((error: unknown) =>
      patch(message, `The model cannot be shown: ${messageOf(error)}`),
    )
    .finally(() => element.setAttribute("aria-busy", "false"));
  return element;
}
