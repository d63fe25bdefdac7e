// Draws unit.glb through a camera that stands on the ground beside it. This is
// the only file that uses three.js, and it is bundled apart.

/*! Includes three.js, copyright the three.js authors, under the MIT licence. */

import {
  Box3,
  GridHelper,
  LinearEncoding,
  Mesh,
  MeshBasicMaterial,
  type MeshStandardMaterial,
  type Object3D,
  PerspectiveCamera,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
} from "three/build/three.module.js";
import {
  type GLTF,
  GLTFLoader,
} from "three/examples/jsm/loaders/GLTFLoader.js";
import { atEnd } from "../../../viewer/dom";
import type { Stance } from "../../../viewer/figure";
import { radians } from "../../../viewer/headings";
import type { Unit } from "../../../viewer/unit";

const FIELD_OF_VIEW = 35;
/** The unit faces -z, so this shows its front and its right side. */
const FIRST_BEARING = radians(135);
const EYE_TILT = radians(5);
const TILT_LIMIT = radians(80);
const GRID_COLOR = 0x8a92a0;

function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

// The art's light is baked in, so its colours go to the screen as they are.
function unlight(node: Object3D): void {
  if (!(node instanceof Mesh)) return;
  const { map, side, alphaTest } = node.material as MeshStandardMaterial;
  if (map) map.encoding = LinearEncoding;
  node.material = new MeshBasicMaterial({ map, side, alphaTest });
}

// The file hides a pose by scaling it to nothing, which three.js warns of.
function hideCollapsed(node: Object3D): void {
  node.visible = node.scale.x !== 0;
}

function shownBounds(model: Object3D): Box3 {
  const bounds = new Box3();
  model.updateMatrixWorld(true);
  model.traverseVisible((node) => {
    if (node instanceof Mesh) bounds.expandByObject(node);
  });
  return bounds;
}

export class ModelStage {
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly target: Vector3;
  private readonly size: Vector3;
  /** The camera from the target. Its radius is in units of the whole view. */
  private readonly place = new Spherical();
  private drawQueued = false;

  private constructor(
    private readonly renderer: WebGLRenderer,
    private readonly gltf: GLTF,
    private readonly unit: Unit,
    private readonly lifetime: AbortSignal,
  ) {
    // The root is named after the unit, which may well be called "turret".
    for (const root of gltf.scene.children) root.name = "";
    gltf.scene.traverse(unlight);
    gltf.scene.traverse(hideCollapsed);
    const bounds = shownBounds(gltf.scene);
    this.target = bounds.getCenter(new Vector3());
    this.size = bounds.getSize(new Vector3());
    const ground = new GridHelper(
      4 * this.size.length(),
      24,
      GRID_COLOR,
      GRID_COLOR,
    );
    Object.assign(ground.material, { transparent: true, opacity: 0.3 });
    ground.position.y = unit.ground;
    this.scene.add(gltf.scene, ground);
    this.reset();
  }

  static async open(
    canvas: HTMLCanvasElement,
    glb: ArrayBuffer,
    unit: Unit,
    lifetime: AbortSignal,
  ): Promise<ModelStage> {
    const gltf = await new Promise<GLTF>((resolve, reject) =>
      new GLTFLoader().parse(glb, "", resolve, reject),
    );
    // The kept buffer lets a reader copy or save the picture.
    const context = canvas.getContext("webgl2", {
      antialias: true,
      preserveDrawingBuffer: true,
    });
    if (!context) throw new Error("this browser has no WebGL 2.");
    const renderer = new WebGLRenderer({ canvas, context, alpha: true });
    // A browser allows only a few contexts at once.
    atEnd(lifetime, () =>
      context.getExtension("WEBGL_lose_context")?.loseContext(),
    );
    return new ModelStage(renderer, gltf, unit, lifetime);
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

  /** Takes the stance's pose and aim. The heading is the walker's business. */
  strike({ pose, aim, showTurret }: Stance): void {
    const model = this.gltf.scene;
    for (const index of this.unit.poses.keys()) {
      const node = model.getObjectByName(
        `pose_${String(index).padStart(3, "0")}`,
      );
      node?.scale.setScalar(index === pose ? 1 : 0);
    }
    model.traverse(hideCollapsed);
    const turret = model.getObjectByName("turret");
    const mount = this.unit.turret?.points[pose];
    if (turret && mount) {
      turret.position.set(mount[0], mount[2], -mount[1]);
      turret.rotation.y = -radians(aim);
      turret.visible = showTurret;
    }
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
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (clientWidth === 0) return;
    this.renderer.setDrawingBufferSize(
      clientWidth,
      clientHeight,
      devicePixelRatio,
    );
    const aspect = clientWidth / clientHeight;
    const reach = Math.hypot(this.size.x, this.size.z) / 2;
    const halfView = Math.max(this.size.y / 2, reach / aspect);
    const wholeView =
      reach + (1.1 * halfView) / Math.tan(radians(FIELD_OF_VIEW / 2));
    this.camera.position
      .setFromSpherical(this.place)
      .multiplyScalar(wholeView)
      .add(this.target);
    this.camera.lookAt(this.target);
    Object.assign(this.camera, {
      aspect,
      near: wholeView / 50,
      far: wholeView * 20,
    });
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }
}
