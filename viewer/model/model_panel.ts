// The panel in which to walk around a unit's model.

import { withQuery } from "../address";
import { div, html, onKeys, onResize, patch } from "../dom";
import { messageOf } from "../format";
import { onGestures } from "../gestures";
import type { Player } from "../player";
import { type Bake, type Unit, firstPose } from "../unit";
import { button, hint, link, prose } from "../widgets";
import { ModelStage } from "./model_stage";
import { UnitModel } from "./unit_model";

/** In radians. */
const TURN_PER_PIXEL = 0.008;
const TURN_PER_KEY = 0.13;
/** What one step does to the distance. */
const STEP = 1.15;

/** Returns the buttons that stand in for keys on a phone. */
function steer(canvas: HTMLCanvasElement, stage: ModelStage): HTMLElement[] {
  const closer = () => stage.approach(STEP);
  const farther = () => stage.approach(1 / STEP);
  onGestures(canvas, {
    drag: (right, down) =>
      stage.walk(-right * TURN_PER_PIXEL, down * TURN_PER_PIXEL),
    zoom(factor) {
      // Until the model is clicked, the wheel scrolls the page past it.
      if (document.activeElement !== canvas) return false;
      stage.approach(factor);
      return true;
    },
  });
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
  bake: Bake,
  unit: Unit,
  player: Player,
  paradeHref: string,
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
      hint(
        "Drag, or use the arrow keys, to walk around it. ",
        link(
          withQuery(paradeHref, { at: unit.name }),
          "See it on the parade ground",
        ),
      ),
      buttons,
    ),
  );
  const open = async () => {
    const model = await UnitModel.load(bake, unit, ({ level }) => level === 0);
    lifetime.throwIfAborted();
    model.show({ ...player.stance, pose: firstPose(unit) });
    const stage = new ModelStage(canvas, model, lifetime);
    buttons.append(...steer(canvas, stage));
    player.follow(() => {
      const { stance } = player;
      stage.strike(stance);
      const failed = unit.poses[stance.pose]?.status === "failed";
      patch(
        message,
        !model.hasPose(stance.pose) &&
          (failed ? "This pose failed." : "This pose has no model."),
      );
    });
    onResize(canvas, lifetime, () => stage.draw());
  };
  void open()
    .catch((error: unknown) =>
      patch(message, prose(`The model cannot be shown: ${messageOf(error)}`)),
    )
    .finally(() => element.setAttribute("aria-busy", "false"));
  return element;
}
