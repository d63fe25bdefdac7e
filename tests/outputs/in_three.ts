// Runs inside Chromium: loads a unit with three.js, and measures what it draws.

import {
  AmbientLight,
  AnimationMixer,
  Color,
  Mesh,
  type MeshStandardMaterial,
  OrthographicCamera,
  Scene,
  WebGLRenderer,
} from "three/build/three.module.js";
import {
  type GLTF,
  GLTFLoader,
} from "three/examples/jsm/loaders/GLTFLoader.js";

export interface Shot {
  /** The .glb, in base 64. */
  file: string;
  /** Into its first clip. */
  seconds: number;
  /** Code of the manual's, which is given `unit`, `gltf`, `material` and `color`. */
  snippet: string;
}

export interface Seen {
  clips: string[];
  /** How many poses are not collapsed. */
  poses: number;
  /** In metres, as it is drawn from its side. */
  bottom: number;
  top: number;
  back: number;
  front: number;
  /** The share of its pixels that are pure green. */
  green: number;
}

const SIDE = 256;
const REACH = 8;

function pixelsOf(scene: Scene): Uint8Array {
  const renderer = new WebGLRenderer({ alpha: true });
  renderer.setSize(SIDE, SIDE);
  const camera = new OrthographicCamera(-REACH, REACH, REACH, -REACH, 1, 100);
  // From -x, the picture's right is +z.
  camera.position.set(-50, 0, 0);
  camera.lookAt(0, 0, 0);
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

async function see({ file, seconds, snippet }: Shot): Promise<Seen> {
  const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
  const gltf = await new Promise<GLTF>((resolve, reject) => {
    new GLTFLoader().parse(bytes.buffer, "", resolve, reject);
  });
  const mixer = new AnimationMixer(gltf.scene);
  for (const clip of gltf.animations.slice(0, 1)) mixer.clipAction(clip).play();
  mixer.update(seconds);

  const bodies: MeshStandardMaterial[] = [];
  gltf.scene.traverse((node) => {
    if (!(node instanceof Mesh) || node.morphTargetInfluences?.[0] === 1)
      return;
    const material = node.material as MeshStandardMaterial;
    if ("teamTexture" in material.userData) bodies.push(material);
    // The manual says to leave this layer out from under a shader.
    if (material.name.endsWith("_team"))
      node.visible = !snippet.includes("shader");
  });
  const run = (0, eval)(
    `async (unit, gltf, material, color) => { ${snippet} }`,
  ) as (...values: unknown[]) => Promise<void>;
  await run(gltf.scene, gltf, bodies[0], new Color(0x00ff00));

  const pixels = pixelsOf(new Scene().add(gltf.scene, new AmbientLight()));
  const across: number[] = [];
  const up: number[] = [];
  const metres = (pixel: number) => ((2 * pixel + 1) / SIDE - 1) * REACH;
  let green = 0;
  for (let i = 0; i < SIDE * SIDE; ++i) {
    const [r = 0, g = 0, , alpha] = pixels.subarray(4 * i, 4 * i + 4);
    if (alpha === 0) continue;
    across.push(metres(i % SIDE));
    up.push(metres(Math.floor(i / SIDE)));
    if (g > 60 && r < g / 4) ++green;
  }
  return {
    clips: gltf.animations.map(({ name }) => name),
    poses: bodies.length,
    bottom: Math.min(...up),
    top: Math.max(...up),
    back: Math.min(...across),
    front: Math.max(...across),
    green: green / up.length,
  };
}

declare global {
  interface Window {
    see: typeof see;
  }
}
window.see = see;
