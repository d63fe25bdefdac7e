// The visitor: a camera at a person's height.

import { PerspectiveCamera, Ray, Vector3 } from "three/build/three.module.js";
import { type Query, queryNumber } from "../address";
import { clamp, radians, wrap } from "../headings";
import type { Actor } from "./actor";
import type { Formation } from "./formation";
import type { Intent } from "./walk_input";

/** In metres and seconds. */
const EYE_HEIGHT = 1.7;
const BODY_RADIUS = 0.4;
const WALKING_SPEED = 5;
const RUNNING_SPEED = 16;
/** No step is so long that it could pass through a unit. */
const LONGEST_STEP = 0.3;
const TURNING_SPEED = radians(100);
const PITCH_LIMIT = radians(85);
const FIRST_PITCH = radians(6);
/** Degrees from top to bottom; more on an upright phone, which is narrow. */
const FIELD_OF_VIEW = 50;
const UPRIGHT_FIELD_OF_VIEW = 80;
const UPRIGHT_DISTANCE = 1.6;

/** Places to look at a unit from, best first: in its radii, and in degrees. */
const VISIT_DISTANCES = [1.7, 1.2, 0.8];
const VISIT_BEARINGS = [0, 25, 50, -25, 80, -50];
const UP = new Vector3(0, 1, 0);

export class Walker {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.2);
  /** Clockwise from facing the ranks. */
  private yaw = 0;
  private pitch = FIRST_PITCH;
  /** How far from the field's middle the walker may go. */
  private readonly range: number;

  constructor(private readonly formation: Formation) {
    this.range = 30 + Math.max(2 * formation.halfWidth, formation.depth);
    this.camera.rotation.order = "YXZ";
    this.enter();
  }

  get eye(): Vector3 {
    return this.camera.position;
  }

  /** Where the walker stands, for a link. */
  get query(): Query {
    const tenths = (value: number) => Math.round(10 * value) / 10;
    return {
      x: tenths(this.eye.x),
      y: tenths(this.eye.y),
      z: tenths(this.eye.z),
      yaw: tenths(wrap(this.yaw / radians(1), 360)),
      pitch: tenths(this.pitch / radians(1)),
    };
  }

  /** Goes to where the address says, if it does. */
  followLink(): void {
    const { eye } = this;
    eye.set(
      queryNumber("x") ?? eye.x,
      queryNumber("y") ?? eye.y,
      queryNumber("z") ?? eye.z,
    );
    this.face(
      radians(queryNumber("yaw") ?? 0),
      radians(queryNumber("pitch") ?? FIRST_PITCH / radians(1)),
    );
  }

  /** Stands before the first rank, with all of it in sight. */
  enter(): void {
    const upright = innerWidth < innerHeight ? UPRIGHT_DISTANCE : 1;
    this.eye.set(0, EYE_HEIGHT, upright * this.formation.entrance);
    this.face(0, FIRST_PITCH);
  }

  /** Stands before one unit, where no other is in the way if that can be. */
  visit(actor: Actor, actors: readonly Actor[]): void {
    const { center, radius } = actor.sphere;
    const places = VISIT_DISTANCES.flatMap((radii) =>
      VISIT_BEARINGS.map((bearing) =>
        new Vector3(0, EYE_HEIGHT, radii * radius + 1)
          .applyAxisAngle(UP, radians(center.x > 0 ? -bearing : bearing))
          .add(center.clone().setY(0)),
      ),
    );
    const isClear = (place: Vector3) => {
      const ray = new Ray(place, center.clone().sub(place).normalize());
      return actors.every(
        (other) =>
          other === actor ||
          (other.distanceAlong(ray) > place.distanceTo(center) &&
            other.sphere.distanceToPoint(place) > -other.sphere.radius / 3),
      );
    };
    this.eye.copy(places.find(isClear) ?? places[0] ?? this.eye);
    const { x, y, z } = center.clone().sub(this.eye);
    this.face(Math.atan2(x, -z), Math.atan2(y, Math.hypot(x, z)));
  }

  fit(aspect: number): void {
    this.camera.fov = aspect < 1 ? UPRIGHT_FIELD_OF_VIEW : FIELD_OF_VIEW;
  }

  move(intent: Intent, seconds: number, actors: readonly Actor[]): void {
    const yaw =
      this.yaw + intent.lookRight + intent.turnRight * TURNING_SPEED * seconds;
    const metres = seconds * (intent.running ? RUNNING_SPEED : WALKING_SPEED);
    const step = new Vector3(intent.right, intent.up, -intent.forward)
      .clampLength(0, 1)
      .multiplyScalar(metres)
      .add(new Vector3(0, 0, -intent.stride))
      .applyAxisAngle(UP, -yaw);
    const steps = Math.ceil(step.length() / LONGEST_STEP);
    for (let taken = 0; taken < steps; taken++) {
      this.eye.addScaledVector(step, 1 / steps);
      for (const actor of actors) actor.fendOff(this.eye, BODY_RADIUS);
    }
    this.face(yaw, this.pitch + intent.lookUp);
  }

  /** Also keeps the walker on the field. */
  private face(yaw: number, pitch: number): void {
    const { range } = this;
    this.yaw = yaw;
    this.pitch = clamp(pitch, -PITCH_LIMIT, PITCH_LIMIT);
    this.camera.rotation.set(this.pitch, -yaw, 0);
    this.eye.clamp(
      new Vector3(-range, EYE_HEIGHT, -range - this.formation.depth),
      new Vector3(range, range, range),
    );
  }
}
