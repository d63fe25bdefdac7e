// What the model's view and the parade ground share: WebGL, and daylight.

import {
  DirectionalLight,
  HemisphereLight,
  type PerspectiveCamera,
  type Scene,
  WebGLRenderer,
} from "three/build/three.module.js";
import { atEnd } from "../dom";

export class Renderer {
  readonly webgl: WebGLRenderer;

  constructor(canvas: HTMLCanvasElement, lifetime: AbortSignal) {
    // The kept buffer lets a reader copy or save the picture.
    const context = canvas.getContext("webgl2", {
      antialias: true,
      preserveDrawingBuffer: true,
    });
    if (!context) throw new Error("this browser has no WebGL 2.");
    this.webgl = new WebGLRenderer({ canvas, context, alpha: true });
    Object.assign(this.webgl, { gammaOutput: true, gammaFactor: 2.2 });
    // A browser allows only a few contexts at once.
    atEnd(lifetime, () =>
      context.getExtension("WEBGL_lose_context")?.loseContext(),
    );
  }

  get aspect(): number {
    const { clientWidth, clientHeight } = this.webgl.domElement;
    return clientWidth / (clientHeight || 1);
  }

  /** `resolution` is the share of the screen's own, along each side. */
  render(scene: Scene, camera: PerspectiveCamera, resolution = 1): void {
    const canvas = this.webgl.domElement;
    const pixels = (side: number) =>
      Math.round(side * devicePixelRatio * resolution);
    const [width, height] = [
      pixels(canvas.clientWidth),
      pixels(canvas.clientHeight),
    ];
    if (width === 0 || height === 0) return;
    if (width !== canvas.width || height !== canvas.height)
      this.webgl.setDrawingBufferSize(width, height, 1);
    camera.aspect = this.aspect;
    camera.updateProjectionMatrix();
    this.webgl.render(scene, camera);
  }
}

/** Returns the sun, which is high in front of a model and to its right. */
export function addDaylight(scene: Scene): DirectionalLight {
  const sun = new DirectionalLight(0xfff4e0, 0.85);
  sun.position.set(-0.5, 0.75, 0.55).normalize();
  scene.add(sun, sun.target, new HemisphereLight(0xe4eeff, 0x8a8270, 0.65));
  return sun;
}
