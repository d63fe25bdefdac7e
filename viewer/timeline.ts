// Steps through the poses of a hull or of a turret.

import { wrap } from "./headings";
import { type Animation, type Unit, firstPose } from "./unit";

const DEFAULT_POSE_MS = 100;

export interface Clip extends Animation {
  name: string;
}

/** All of its poses in order, and then its own animations. */
export function clipsOf(unit: Unit): [Clip, ...Clip[]] {
  const all: Clip = {
    name: "All poses",
    poses: unit.poses.map((_, index) => index),
    ms: unit.poses.map(() => DEFAULT_POSE_MS),
    loop: true,
  };
  const named = Object.entries(unit.animations).map(([name, animation]) => ({
    name,
    ...animation,
  }));
  return [all, ...named];
}

export class Timeline {
  readonly clips: readonly Clip[];
  readonly poses: number;
  clip: Clip;
  pose: number;
  private step = 0;
  private timer: number | undefined;

  constructor(
    unit: Unit,
    private readonly changed: () => void,
  ) {
    const clips = clipsOf(unit);
    this.clips = clips;
    this.clip = clips[0];
    this.poses = unit.poses.length;
    this.step = this.pose = firstPose(unit);
  }

  get playing(): boolean {
    return this.timer !== undefined;
  }

  /** Stops on one pose. */
  hold(pose: number): void {
    this.pose = wrap(Math.round(pose), this.poses);
    this.step = Math.max(0, this.clip.poses.indexOf(this.pose));
    this.play(false);
  }

  /** Plays one of `clips` from its start. */
  choose(index: number): void {
    this.clip = this.clips[index] ?? this.clip;
    this.showStep(0);
  }

  play(on: boolean): void {
    if (on && this.poses > 1) {
      this.showStep(wrap(this.step + 1, this.clip.poses.length));
      return;
    }
    clearTimeout(this.timer);
    this.timer = undefined;
    this.changed();
  }

  private showStep(step: number): void {
    const { poses, ms, loop } = this.clip;
    const more = loop || step + 1 < poses.length;
    clearTimeout(this.timer);
    this.step = step;
    this.pose = poses[step] ?? 0;
    this.timer = window.setTimeout(
      () => this.play(more),
      ms[step] ?? DEFAULT_POSE_MS,
    );
    this.changed();
  }
}
