// One picture of a unit's page, with its caption and whatever it must admit.

import { html, patch } from "./dom";
import { Figure } from "./figure";
import { formatDegrees, messageOf } from "./format";
import type { Player } from "./player";
import type { Viewpoint } from "./sheet";
import type { Bake, Unit } from "./unit";
import type { Scene } from "./view";
import { prose } from "./widgets";

export interface Exhibit {
  title: string;
  bake: Bake;
  unit: Unit;
  viewpoint: Viewpoint;
}

const NOT_BAKED: Record<Viewpoint, string> = {
  art: "Add `report` to `--outputs` to see the art here.",
  eye: "Add `eye` to `--outputs` to see the result here.",
};

export class Stage {
  readonly element: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private readonly camera = html("span");
  private readonly message = html("p", { class: "message" });
  private readonly remark = html("p", { class: "remark" });
  private figure: Figure | undefined;
  private loads = 0;
  private trouble = "Loading…";

  /** `player` follows the poses of `lead`; an earlier bake may have had others. */
  constructor(
    private readonly exhibit: Exhibit,
    private readonly lead: Unit,
    private readonly player: Player,
  ) {
    this.canvas = html("canvas", { role: "img", "aria-label": exhibit.title });
    this.element = html(
      "figure",
      { class: "stage" },
      this.canvas,
      html("figcaption", {}, exhibit.title, this.camera),
      this.message,
      this.remark,
    );
  }

  /** Fetches the pictures that the player's stance needs. */
  async load(): Promise<void> {
    const { bake, unit, viewpoint } = this.exhibit;
    const { stance } = this.player;
    const load = ++this.loads;
    let figure: Figure | undefined;
    let trouble = NOT_BAKED[viewpoint];
    try {
      figure = await Figure.load(bake, unit, viewpoint, stance);
    } catch (error) {
      trouble = messageOf(error);
    }
    // Another layer may have been chosen in the meantime.
    if (load !== this.loads) return;
    this.figure = figure;
    this.trouble = figure ? "" : trouble;
    patch(
      this.remark,
      figure &&
        figure.hull.layer !== stance.layer &&
        `There is no ${stance.layer} sheet of this, so here is its colour.`,
    );
  }

  /** Brings the words up to date, and returns what to paint. */
  update(): Scene {
    const { canvas, figure } = this;
    const { stance, posesInView } = this.player;
    const pose = this.ownPose(stance.pose);
    patch(
      this.camera,
      figure &&
        `facing ${formatDegrees(figure.facing(stance.heading))}, from ${formatDegrees(figure.tilt)}`,
    );
    patch(this.message, prose(this.trouble || this.excuse(pose)));
    return {
      canvas,
      figure: pose < 0 ? undefined : figure,
      stance: { ...stance, pose },
      poses: posesInView.map((each) => this.ownPose(each)),
    };
  }

  private ownPose(leadPose: number): number {
    const { poses } = this.exhibit.unit;
    const source = this.lead.poses[leadPose]?.source_frame;
    return poses[leadPose]?.source_frame === source
      ? leadPose
      : poses.findIndex(({ source_frame }) => source_frame === source);
  }

  /** Why the stage is empty, if it is. */
  private excuse(index: number): string {
    const pose = this.exhibit.unit.poses[index];
    if (!pose) return "This bake did not have the pose.";
    if (pose.status === "failed" && this.exhibit.viewpoint === "eye")
      return "This pose failed.";
    const empty = pose.status === "done" && pose.views === 0;
    return empty || this.figure?.isBlank(index) ? "This pose is blank." : "";
  }
}
