// How a unit stands now: the one state that its pictures and controls follow.

import type { Stance } from "./figure";
import { nearestColumn, wrap } from "./headings";
import { layersOf } from "./sheet";
import { Timeline } from "./timeline";
import type { Unit } from "./unit";

/** South-east shows a unit's front and its side. */
const FIRST_HEADING = 135;
const FULL_TURN_MS = 5000;

type Choices = Omit<Stance, "pose" | "turretPose">;

export class Player {
  readonly headings: readonly number[];
  /** Of the art or of the result. */
  readonly layers: readonly string[];
  readonly body: Timeline;
  readonly turret: Timeline | undefined;
  private choices: Choices;
  private spinTimer: number | undefined;
  private readonly listeners: (() => void)[] = [];

  constructor(unit: Unit, turret?: Unit) {
    this.headings = (unit.eye ?? unit.art)?.headings ?? [0];
    const layers = [unit, turret ?? unit].flatMap((part) => [
      ...layersOf(part, "eye"),
      ...layersOf(part, "art"),
    ]);
    this.layers = [...new Set(layers)];
    this.body = new Timeline(unit, () => this.set());
    this.turret = turret && new Timeline(turret, () => this.set());
    // One picture of a building is best judged from the side that it shows.
    const [only, other] = unit.art?.headings ?? [];
    const single = other === undefined && !unit.mirror ? only : undefined;
    this.choices = {
      heading: nearestColumn(this.headings, single ?? FIRST_HEADING).heading,
      aim: 0,
      showTurret: true,
      layer: "color",
      team: "",
    };
  }

  get stance(): Stance {
    const turretPose = this.turret?.pose ?? 0;
    return { ...this.choices, pose: this.body.pose, turretPose };
  }

  get playing(): boolean {
    return this.body.playing || this.turret?.playing === true;
  }

  get spinning(): boolean {
    return this.spinTimer !== undefined;
  }

  /** The place of the stance's heading in `headings`. */
  get column(): number {
    return nearestColumn(this.headings, this.choices.heading).index;
  }

  /** The poses that a view must hold, so as not to jump as they play. */
  get posesInView(): readonly number[] {
    return this.body.playing ? this.body.clip.poses : [this.body.pose];
  }

  /** Calls `listener` now, and after every change. */
  follow(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  set(change: Partial<Choices> = {}): void {
    this.choices = { ...this.choices, ...change };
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

  /** Plays one of the hull's clips, and the turret's of the same name. */
  choose(index: number): void {
    this.body.choose(index);
    const { name } = this.body.clip;
    const same = this.turret?.clips.findIndex((clip) => clip.name === name);
    if (same !== undefined && same >= 0) this.turret?.choose(same);
  }

  play(on: boolean): void {
    this.body.play(on);
    this.turret?.play(on);
  }

  stop(): void {
    this.play(false);
    this.spin(false);
  }
}
