// The parade ground's scene, and the loop that draws it.

import {
  type DirectionalLight,
  PCFSoftShadowMap,
  Ray,
  Scene,
  Vector3,
} from "three/build/three.module.js";
import { onResize } from "../dom";
import { clamp, radians } from "../headings";
import { Renderer, addDaylight } from "../model/renderer";
import type { Actor } from "./actor";
import { formUp } from "./formation";
import { addScenery } from "./scenery";
import type { WalkInput } from "./walk_input";
import { Walker } from "./walker";

/** A unit whose radius is under each share of the view's height gets coarser. */
const DETAIL_LIMITS = [0.16, 0.06];
/** In metres from the walker. Shadows end there. */
const SHADOW_RANGE = 70;
const SHADOW_PIXELS = 2048;
/** In seconds. A slower device draws fewer pixels, until it is fast again. */
const SLOW_FRAME = 1 / 24;
const FAST_FRAME = 1 / 45;
const LONGEST_FRAME = 0.25;
const LEAST_RESOLUTION = 0.4;
const FRAMES_PER_ADJUSTMENT = 8;

export class Field {
  readonly walker: Walker;
  playing = !matchMedia("(prefers-reduced-motion)").matches;
  private readonly renderer: Renderer;
  private readonly scene = new Scene();
  private readonly sun: DirectionalLight;
  private readonly toSun: Vector3;
  private clock = 0;
  private stale = true;
  private resolution = 1;
  private recentFrames: number[] = [];

  /** `drawn` is called after each frame, with whether the walker moved in it. */
  constructor(
    canvas: HTMLCanvasElement,
    readonly actors: readonly Actor[],
    private readonly input: WalkInput,
    private readonly drawn: (moved: boolean) => void,
    lifetime: AbortSignal,
  ) {
    this.renderer = new Renderer(canvas, lifetime);
    const formation = formUp(
      actors.map(({ radius, role }) => ({
        radius,
        building: role.unit.kind === "building",
      })),
    );
    actors.forEach((actor, index) => {
      actor.standAt(formation.places[index] ?? { x: 0, z: 0 });
      this.scene.add(actor.model.root);
    });
    this.walker = new Walker(formation);
    this.walker.camera.far = addScenery(this.scene, formation);
    this.sun = addDaylight(this.scene);
    this.toSun = this.sun.position.clone().multiplyScalar(3 * SHADOW_RANGE);
    this.castShadows(
      Math.min(
        SHADOW_RANGE,
        20 + Math.max(2 * formation.halfWidth, formation.depth),
      ),
    );
    onResize(canvas, lifetime, () => this.redraw());
    let last = performance.now();
    const frame = (now: number) => {
      if (lifetime.aborted) return;
      this.step(clamp((now - last) / 1000, 0, LONGEST_FRAME));
      last = now;
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  /** A field on which nothing moves is drawn only when this is called. */
  redraw(): void {
    this.stale = true;
  }

  /** The unit in the middle of the view, or else one that is close to it. */
  lookedAt(): Actor | undefined {
    const { camera, eye } = this.walker;
    const ray = new Ray(eye, camera.getWorldDirection(new Vector3()));
    const near = this.actors.filter(({ sphere }) =>
      ray.intersectsSphere(sphere),
    );
    const distance = (actor: Actor) => {
      const along = actor.distanceAlong(ray);
      return along < Infinity
        ? along
        : camera.far + actor.sphere.center.distanceTo(eye);
    };
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  private castShadows(range: number): void {
    Object.assign(this.renderer.webgl.shadowMap, {
      enabled: true,
      type: PCFSoftShadowMap,
    });
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(SHADOW_PIXELS, SHADOW_PIXELS);
    Object.assign(this.sun.shadow.camera, {
      left: -range,
      right: range,
      top: range,
      bottom: -range,
      far: 2 * this.toSun.length(),
    });
  }

  private step(seconds: number): void {
    const intent = this.input.take();
    if (intent) this.walker.move(intent, seconds, this.actors);
    if (this.playing) this.clock += seconds;
    const moving = this.playing || intent !== undefined;
    if (!moving && !this.stale) return;
    if (moving) this.keepPace(seconds);
    // What comes to rest is drawn once more, in full.
    this.stale = moving;
    this.draw(moving ? this.resolution : 1);
    this.drawn(intent !== undefined);
  }

  private keepPace(seconds: number): void {
    if (this.recentFrames.push(seconds) < FRAMES_PER_ADJUSTMENT) return;
    const usual =
      this.recentFrames.sort((a, b) => a - b)[FRAMES_PER_ADJUSTMENT / 2] ?? 0;
    this.recentFrames = [];
    const change = usual > SLOW_FRAME ? 0.75 : usual < FAST_FRAME ? 1.05 : 1;
    this.resolution = clamp(this.resolution * change, LEAST_RESOLUTION, 1);
  }

  private draw(resolution: number): void {
    const { camera, eye } = this.walker;
    this.walker.fit(this.renderer.aspect);
    const viewPerMetre = 2 * Math.tan(radians(camera.fov / 2));
    for (const actor of this.actors) {
      const { center, radius } = actor.sphere;
      const share =
        (resolution * radius) / (viewPerMetre * center.distanceTo(eye));
      actor.animate(
        this.clock,
        DETAIL_LIMITS.filter((limit) => share < limit).length,
      );
    }
    // Shadows would shimmer if their map moved with every step.
    const grid = this.sun.shadow.camera.right / 4;
    const centre = this.sun.target.position
      .copy(camera.getWorldDirection(new Vector3()))
      .multiplyScalar(2 * grid)
      .add(eye)
      .setY(0)
      .divideScalar(grid)
      .round()
      .multiplyScalar(grid);
    this.sun.position.copy(centre).add(this.toSun);
    this.renderer.render(this.scene, camera, resolution);
  }
}
