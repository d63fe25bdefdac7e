// Draws a unit's model through a camera that stands on the ground beside it.

import {
  GridHelper,
  PerspectiveCamera,
  Scene,
  Spherical,
  Vector3,
} from "three/build/three.module.js";
import type { Stance } from "../figure";
import { clamp, radians } from "../headings";
import { Renderer, addDaylight } from "./renderer";
import type { UnitModel } from "./unit_model";

const FIELD_OF_VIEW = 35;
/** This shows its front and its right side. */
const FIRST_BEARING = radians(-45);
const EYE_TILT = radians(5);
const TILT_LIMIT = radians(80);
const GRID_COLOR = 0x4a5260;

export class ModelStage {
  private readonly renderer: Renderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly target: Vector3;
  private readonly size: Vector3;
  /** The camera from the target. Its radius is in units of the whole view. */
  private readonly place = new Spherical();
  private drawQueued = false;

  /** The view fits the model as it stands now. */
  constructor(
    canvas: HTMLCanvasElement,
    private readonly model: UnitModel,
    private readonly lifetime: AbortSignal,
  ) {
    this.renderer = new Renderer(canvas, lifetime);
    const bounds = model.bounds();
    if (bounds.isEmpty())
      bounds.set(new Vector3(-1, 0, -1), new Vector3(1, 2, 1));
    this.target = bounds.getCenter(new Vector3());
    this.size = bounds.getSize(new Vector3());
    const ground = new GridHelper(
      4 * this.size.length(),
      24,
      GRID_COLOR,
      GRID_COLOR,
    );
    Object.assign(ground.material, { transparent: true, opacity: 0.3 });
    this.scene.add(model.root, ground);
    addDaylight(this.scene);
    this.reset();
  }

  reset(): void {
    this.place.set(1, Math.PI / 2 - EYE_TILT, FIRST_BEARING);
    this.draw();
  }

  /** Both in radians: to the right around the unit, and up over it. */
  walk(around: number, up: number): void {
    this.place.theta += around;
    this.place.phi = clamp(
      this.place.phi - up,
      Math.PI / 2 - TILT_LIMIT,
      Math.PI / 2 + TILT_LIMIT,
    );
    this.draw();
  }

  approach(factor: number): void {
    this.place.radius = clamp(this.place.radius / factor, 0.3, 4);
    this.draw();
  }

  /** The heading is the walker's business. */
  strike(stance: Stance): void {
    this.model.show(stance);
    this.model.setTeam(stance.team);
    this.draw();
  }

  /** Draws at the next screen refresh, however often it is called before. */
  draw(): void {
    if (this.drawQueued) return;
    this.drawQueued = true;
    requestAnimationFrame(() => {
      this.drawQueued = false;
      if (!this.lifetime.aborted) this.render();
    });
  }

  private render(): void {
    const reach = Math.hypot(this.size.x, this.size.z) / 2;
    const halfView = Math.max(this.size.y / 2, reach / this.renderer.aspect);
    const wholeView =
      reach + (1.1 * halfView) / Math.tan(radians(FIELD_OF_VIEW / 2));
    this.camera.position
      .setFromSpherical(this.place)
      .multiplyScalar(wholeView)
      .add(this.target);
    this.camera.lookAt(this.target);
    Object.assign(this.camera, { near: wholeView / 50, far: wholeView * 20 });
    this.renderer.render(this.scene, this.camera);
  }
}
