// One unit on the field: how it stands, and how it moves on the spot.

import {
  type Box3,
  Matrix4,
  type Ray,
  Sphere,
  Vector3,
} from "three/build/three.module.js";
import { UnitModel } from "../model/unit_model";
import { type Clip, clipsOf } from "../timeline";
import { type Bake, type Unit, firstPose } from "../unit";
import type { Place } from "./formation";

/** What a unit does on parade, best first. A death is never chosen. */
const PREFERRED = [/walk|run|move|drive|fly|work/i, /idle|stand|built/i, /./];
const DEATH = /death|die|dying|dead|corpse|wreck|destr|explo/i;
/** In metres: a flyer's belly is over a walker's head. */
const LEAST_ALTITUDE = 2.5;
const BOB_SECONDS = 3;
const SWEEP_SECONDS = 9;
const SWEEP_DEGREES = 40;
/** In radians. Each turns a little to the aisle, to show a flank as well. */
const FACING = 0.5;

function still(pose: number): Clip {
  return { name: "", poses: [pose], ms: [1], loop: true };
}

/** `wanted` is the name of an animation, which the unit may lack. */
export function paradeClip(unit: Unit, wanted: string): Clip {
  const [all, ...named] = clipsOf(unit);
  const lively = named.filter(({ name, loop }) => loop && !DEATH.test(name));
  const chosen =
    named.find(({ name }) => name === wanted) ??
    PREFERRED.map((pattern) =>
      lively.find(({ name }) => pattern.test(name)),
    ).find(Boolean);
  // A building's frames without an animation are its stages, and no cycle.
  const clip =
    chosen ??
    (named.length === 0 && unit.kind !== "building" ? all : undefined);
  const baked = (_: unknown, step: number) =>
    unit.poses[clip?.poses[step] ?? -1]?.status === "done";
  return clip?.poses.some(baked)
    ? { ...clip, poses: clip.poses.filter(baked), ms: clip.ms.filter(baked) }
    : still(firstPose(unit));
}

function poseAt({ poses, ms }: Clip, seconds: number): number {
  let left = (1000 * seconds) % (ms.reduce((sum, each) => sum + each, 0) || 1);
  return (
    poses[
      Math.max(
        0,
        ms.findIndex((each) => (left -= each) < 0),
      )
    ] ?? 0
  );
}

export interface Role {
  unit: Unit;
  turret: Unit | undefined;
  clip: Clip;
  turretClip: Clip;
}

export function roleOf(
  unit: Unit,
  turret: Unit | undefined,
  animation: string,
): Role {
  return {
    unit,
    turret,
    clip: paradeClip(unit, animation),
    turretClip: turret ? paradeClip(turret, animation) : still(0),
  };
}

export class Actor {
  /** Around it, in the field's space. */
  readonly sphere = new Sphere();
  /** In metres. The radius is from its turning axis. */
  readonly radius: number;
  readonly height: number;
  /** Of its hull at rest, in its own space. */
  private readonly box: Box3;
  private readonly altitude: number = 0;
  private readonly bob: number = 0;

  /** `phase`, in seconds, keeps it out of step with its neighbours. */
  private constructor(
    readonly role: Role,
    readonly model: UnitModel,
    private readonly phase: number,
  ) {
    const { kind } = role.unit;
    const pose = role.clip.poses[0] ?? 0;
    model.show({ pose, turretPose: 0, aim: 0, showTurret: false });
    this.box = model.bounds();
    if (this.box.isEmpty()) throw new Error("its model is empty.");
    this.animate(0, 0);
    const { min, max } = model.bounds();
    this.height = max.y - min.y;
    this.radius = Math.hypot(Math.max(-min.x, max.x), Math.max(-min.z, max.z));
    const clearances: Record<string, number> = {
      flyer: Math.max(LEAST_ALTITUDE, 1.2 * this.radius),
      hover: 0.15 * this.radius,
      turret: 0,
    };
    const clearance = clearances[kind];
    this.altitude = clearance === undefined ? 0 : clearance - this.box.min.y;
    this.bob = 0.08 * (clearance ?? 0);
  }

  static async load(bake: Bake, role: Role, phase: number): Promise<Actor> {
    const model = await UnitModel.load(bake, role.unit, ({ turret, pose }) =>
      (turret ? role.turretClip : role.clip).poses.includes(pose),
    );
    return new Actor(role, model, phase);
  }

  standAt({ x, z }: Place): void {
    const { root } = this.model;
    root.position.set(x, 0, z);
    // A building keeps the side that its art shows to the front.
    if (this.role.unit.kind !== "building")
      root.rotation.y = x > 0 ? -FACING : FACING;
    this.animate(0, 0);
    this.model.bounds().getBoundingSphere(this.sphere);
  }

  animate(clock: number, level: number): void {
    const seconds = clock + this.phase;
    const wave = (period: number) => Math.sin((2 * Math.PI * seconds) / period);
    this.model.root.position.y = this.altitude + this.bob * wave(BOB_SECONDS);
    this.model.show(
      {
        pose: poseAt(this.role.clip, seconds),
        turretPose: poseAt(this.role.turretClip, seconds),
        aim: SWEEP_DEGREES * wave(SWEEP_SECONDS),
        showTurret: true,
      },
      level,
    );
  }

  /** How far along `ray` its box is; Infinity if the ray misses it. */
  distanceAlong(ray: Ray): number {
    const own = ray
      .clone()
      .applyMatrix4(new Matrix4().getInverse(this.model.root.matrixWorld));
    if (this.box.containsPoint(own.origin)) return 0;
    return (
      own.intersectBox(this.box, new Vector3())?.distanceTo(own.origin) ??
      Infinity
    );
  }

  /** Moves `eye` out of the unit's box, to `margin` from its nearest side. */
  fendOff(eye: Vector3, margin: number): void {
    const { root } = this.model;
    if (this.sphere.distanceToPoint(eye) > 2 * margin + eye.y) return;
    const { min, max } = this.box.clone().expandByScalar(margin);
    const at = root.worldToLocal(eye.clone());
    if (at.y < min.y || at.y > max.y) return;
    const [nearest] = [
      new Vector3(Math.min(0, min.x - at.x), 0, 0),
      new Vector3(Math.max(0, max.x - at.x), 0, 0),
      new Vector3(0, 0, Math.min(0, min.z - at.z)),
      new Vector3(0, 0, Math.max(0, max.z - at.z)),
    ].sort((a, b) => a.length() - b.length());
    if (nearest) eye.copy(root.localToWorld(at.add(nearest)));
  }
}
