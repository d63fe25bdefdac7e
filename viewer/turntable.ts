// A unit's pictures side by side, which turn and play together.

import { controls } from "./controls";
import { html, onDrag, onKeys, onResize, patch } from "./dom";
import { Figure, type Stance } from "./figure";
import { formatDegrees, messageOf } from "./format";
import { wrap } from "./headings";
import { commonExtent, paint } from "./paint";
import type { Player } from "./player";
import type { Viewpoint } from "./sheet";
import type { Bake, Point, Unit } from "./unit";

/** One picture of the row. */
export interface Exhibit {
  title: string;
  bake: Bake;
  unit: Unit;
  viewpoint: Viewpoint;
}

/** How far a drag goes for a full turn, in CSS pixels. */
const FULL_TURN_DRAG = 480;

const NOT_BAKED: Record<Viewpoint, string> = {
  art: "Add “report” to --outputs to see the art here.",
  eye: "Add “eye” to --outputs to see the result here.",
};

class Stage {
  readonly element: HTMLElement;
  figure: Figure | undefined;
  private readonly canvas: HTMLCanvasElement;
  private readonly tilt = html("span");
  private readonly message = html("p", { class: "message" });
  private layer = "";
  private trouble = "Loading…";

  constructor(private readonly exhibit: Exhibit) {
    this.canvas = html("canvas", { role: "img", "aria-label": exhibit.title });
    this.element = html(
      "figure",
      { class: "stage" },
      this.canvas,
      html("figcaption", {}, exhibit.title, this.tilt),
      this.message,
    );
  }

  async load(layer: string): Promise<void> {
    const { bake, unit, viewpoint } = this.exhibit;
    this.layer = layer;
    let figure: Figure | undefined;
    let trouble = NOT_BAKED[viewpoint];
    try {
      figure = await Figure.load(bake, unit, viewpoint, layer);
    } catch (error) {
      trouble = messageOf(error);
    }
    // Another layer may have been chosen in the meantime.
    if (layer !== this.layer) return;
    this.figure = figure;
    this.trouble = figure ? "" : trouble;
    patch(this.tilt, figure && `from ${formatDegrees(figure.tilt)}`);
  }

  /** `stance.pose` is one of `lead`'s, and an earlier bake may have had others. */
  draw(lead: Unit, stance: Stance, extent: Point): void {
    const { unit, viewpoint } = this.exhibit;
    const source = lead.poses[stance.pose]?.source_frame;
    const pose =
      unit.poses[stance.pose]?.source_frame === source
        ? stance.pose
        : unit.poses.findIndex(({ source_frame }) => source_frame === source);
    const status = unit.poses[pose]?.status;
    paint(this.canvas, status && this.figure, { ...stance, pose }, extent);
    const blank = status
      ? "This pose failed."
      : "This bake did not have the pose.";
    const shown = status === "done" || viewpoint === "art";
    patch(this.message, this.trouble || (!shown && blank));
  }
}

function steer(row: HTMLElement, unit: Unit, player: Player): void {
  let dragged = 0;
  onDrag(row, (right) => {
    // The near side follows the pointer, which turns the unit anticlockwise.
    dragged -= (right / FULL_TURN_DRAG) * player.headings.length;
    const steps = Math.round(dragged);
    dragged -= steps;
    if (steps !== 0) player.turn(steps);
  });
  const stepPose = (steps: number) =>
    player.hold(wrap(player.stance.pose + steps, unit.poses.length));
  onKeys(row, {
    ArrowLeft: () => player.turn(1),
    ArrowRight: () => player.turn(-1),
    ArrowUp: () => stepPose(-1),
    ArrowDown: () => stepPose(1),
    " ": () => player.play(!player.playing),
  });
}

export function turntable(
  unit: Unit,
  exhibits: readonly Exhibit[],
  player: Player,
  lifetime: AbortSignal,
): HTMLElement {
  const stages = exhibits.map((exhibit) => new Stage(exhibit));
  const row = html(
    "div",
    {
      class: "stages",
      tabindex: 0,
      role: "group",
      "aria-label":
        "Turntable: left and right turn, up and down change the pose, space plays",
    },
    stages.map(({ element }) => element),
  );
  const draw = () => {
    const extent = commonExtent(stages.map(({ figure }) => figure));
    for (const stage of stages) stage.draw(unit, player.stance, extent);
  };
  const showLayer = (layer: string) => {
    row.setAttribute("aria-busy", "true");
    void Promise.all(stages.map((stage) => stage.load(layer))).then(() => {
      draw();
      row.setAttribute("aria-busy", "false");
    });
  };
  showLayer("color");
  player.follow(draw);
  onResize(row, lifetime, draw);
  steer(row, unit, player);
  return html(
    "section",
    { class: "turntable" },
    row,
    controls(
      unit,
      player,
      showLayer,
      (backdrop) => (row.dataset.backdrop = backdrop),
    ),
  );
}
