// How a unit stands now: the one state that its pictures and controls follow.

import type { Stance } from "./figure";
import { nearestColumn, wrap } from "./headings";
import type { Animation, Unit } from "./unit";

/** South-east shows a unit's front and its side. */
const FIRST_HEADING = 135;
const DEFAULT_POSE_MS = 100;
const FULL_TURN_MS = 5000;

export interface Clip extends Animation {
  name: string;
}

function headingsOf(unit: Unit): number[] {
  return (unit.eye ?? unit.art)?.headings ?? [0];
}

function firstStance(unit: Unit): Stance {
  return {
    heading: nearestColumn(headingsOf(unit), FIRST_HEADING).heading,
    pose: Math.max(
      0,
      unit.poses.findIndex((pose) => pose.status === "done"),
    ),
    aim: 0,
    showTurret: true,
  };
}

function clipsOf(unit: Unit): Clip[] {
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

export class Player {
  readonly headings: readonly number[];
  readonly clips: readonly Clip[];
  stance: Stance;
  private clip: Clip | undefined;
  private step = 0;
  private poseTimer: number | undefined;
  private spinTimer: number | undefined;
  private readonly listeners: (() => void)[] = [];

  constructor(unit: Unit) {
    this.headings = headingsOf(unit);
    this.clips = clipsOf(unit);
    this.clip = this.clips[0];
    this.stance = firstStance(unit);
  }

  get playing(): boolean {
    return this.poseTimer !== undefined;
  }

  get spinning(): boolean {
    return this.spinTimer !== undefined;
  }

  /** The place of the stance's heading in `headings`. */
  get column(): number {
    return nearestColumn(this.headings, this.stance.heading).index;
  }

  /** Calls `listener` now, and after every change. */
  follow(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  set(change: Partial<Stance> = {}): void {
    this.stance = { ...this.stance, ...change };
    for (const listener of this.listeners) listener();
  }

  /** Turns clockwise by a number of directions. */
  turn(steps: number): void {
    const column = wrap(this.column + steps, this.headings.length);
    this.set({ heading: this.headings[column] ?? 0 });
  }

  spin(on: boolean): void {
    clearInterval(this.spinTimer);
    const interval = FULL_TURN_MS / this.headings.length;
    this.spinTimer = on
      ? window.setInterval(() => this.turn(1), interval)
      : undefined;
    this.set();
  }

  /** Stops on one pose. */
  hold(pose: number): void {
    this.play(false);
    this.step = Math.max(0, this.clip?.poses.indexOf(pose) ?? 0);
    this.set({ pose });
  }

  /** Plays one of `clips` from its start. */
  choose(index: number): void {
    this.clip = this.clips[index];
    this.showStep(0);
  }

  play(on: boolean): void {
    if (on) {
      this.showStep(wrap(this.step + 1, this.clip?.poses.length ?? 1));
      return;
    }
    clearTimeout(this.poseTimer);
    this.poseTimer = undefined;
    this.set();
  }

  stop(): void {
    this.play(false);
    this.spin(false);
  }

  private showStep(step: number): void {
    const { poses = [], ms = [], loop = false } = this.clip ?? {};
    const more = loop || step + 1 < poses.length;
    clearTimeout(this.poseTimer);
    this.step = step;
    this.poseTimer = window.setTimeout(
      () => this.play(more),
      ms[step] ?? DEFAULT_POSE_MS,
    );
    this.set({ pose: poses[step] ?? 0 });
  }
}
