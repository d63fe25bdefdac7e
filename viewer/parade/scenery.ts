// The sky, the hills, the grass, and the paved square under the units.

import {
  BackSide,
  BufferGeometry,
  CanvasTexture,
  Color,
  Fog,
  MeshBasicMaterial,
  Mesh,
  MeshLambertMaterial,
  PlaneBufferGeometry,
  RepeatWrapping,
  RingBufferGeometry,
  type Scene,
  ShaderMaterial,
  SphereBufferGeometry,
  Vector3,
  sRGBEncoding,
} from "three/build/three.module.js";
import { context2d, html } from "../dom";
import type { Rgb } from "../team_colors";
import type { Formation } from "./formation";

const HORIZON = new Color(0xd5e1ea);
const ZENITH = new Color(0x4a86cf);
const GRASS: Rgb = [96, 120, 66];
const PAVING: Rgb = [150, 146, 136];
/** In metres. The slabs give the eye its scale. */
const SLAB = 4;
const JOINT = 0.05;
const TILE_PIXELS = 256;

function sky(radius: number): Mesh {
  const material = new ShaderMaterial({
    uniforms: { horizon: { value: HORIZON }, zenith: { value: ZENITH } },
    vertexShader: `varying vec3 direction;
      void main() {
        direction = position;
        gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0);
      }`,
    fragmentShader: `uniform vec3 horizon, zenith;
      varying vec3 direction;
      void main() {
        float up = pow(max(normalize(direction).y, 0.0), 0.6);
        gl_FragColor = vec4(mix(horizon, zenith, up), 1.0);
      }`,
    side: BackSide,
    depthWrite: false,
  });
  const mesh = new Mesh(new SphereBufferGeometry(radius, 16, 8), material);
  return Object.assign(mesh, { frustumCulled: false, renderOrder: -3 });
}

function speckled(color: Rgb, contrast: number): CanvasRenderingContext2D {
  const context = context2d(
    html("canvas", { width: TILE_PIXELS, height: TILE_PIXELS }),
  );
  const pixels = new ImageData(TILE_PIXELS, TILE_PIXELS);
  // Park and Miller's generator, so that the ground is the same at each visit.
  for (let at = 0, seed = 1; at < pixels.data.length; at += 4) {
    seed = (seed * 16807) % 2147483647;
    const shade = 1 + contrast * (seed / 2147483647 - 0.5);
    pixels.data.set([...color.map((level) => level * shade), 255], at);
  }
  context.putImageData(pixels, 0, 0);
  return context;
}

function ground(
  tile: CanvasRenderingContext2D,
  side: number,
  depthWrite: boolean,
): Mesh {
  const map = new CanvasTexture(tile.canvas);
  map.wrapS = map.wrapT = RepeatWrapping;
  map.repeat.set(side / SLAB, side / SLAB);
  // It has no anisotropic filter, which stalls Mesa's software renderer.
  map.encoding = sRGBEncoding;
  const plane = new PlaneBufferGeometry(side, side, 8, 8).rotateX(-Math.PI / 2);
  const mesh = new Mesh(plane, new MeshLambertMaterial({ map, depthWrite }));
  return Object.assign(mesh, { receiveShadow: true });
}

/** Between the slabs of a square that has so many along each side. */
function joints(slabs: number): Mesh {
  const end = (slabs * SLAB) / 2;
  const corners: Vector3[] = [];
  for (let at = -end; at <= end; at += SLAB) {
    const across = [at, at, at + JOINT, at + JOINT, at, at + JOINT];
    const along = [-end, end, -end, -end, end, end];
    const strip = across.map((x, i) => new Vector3(x, 0.01, along[i]));
    corners.push(
      ...strip,
      ...strip.map(({ x, y, z }) => new Vector3(z, y, -x)),
    );
  }
  return new Mesh(
    new BufferGeometry().setFromPoints(corners),
    new MeshBasicMaterial({ color: 0, transparent: true, opacity: 0.2 }),
  );
}

/** A ring of them, which the haze all but hides. */
function hills(radius: number): Mesh {
  const ring = new RingBufferGeometry(0.55 * radius, radius, 160, 6).rotateX(
    -Math.PI / 2,
  );
  const points = ring.getAttribute("position");
  for (let i = 0; i < points.count; i++) {
    const [x, z] = [points.getX(i), points.getZ(i)];
    const turn = Math.atan2(x, z);
    const outward = Math.hypot(x, z) / radius - 0.55;
    const ridge =
      2 +
      Math.sin(5 * turn + 9 * outward) +
      0.5 * Math.sin(13 * turn + 1) +
      0.2 * Math.sin(31 * turn);
    points.setY(i, 0.035 * radius * ridge * Math.sin(5 * outward));
  }
  ring.computeVertexNormals();
  const color = new Color(`rgb(${GRASS.join()})`).convertSRGBToLinear();
  return new Mesh(ring, new MeshLambertMaterial({ color }));
}

/** Returns how far the camera must see. */
export function addScenery(
  scene: Scene,
  { halfWidth, depth, entrance }: Formation,
): number {
  const far = Math.max(400, 6 * Math.max(halfWidth, depth));
  const slabs =
    2 + Math.ceil(Math.max(2 * halfWidth, depth + 2 * entrance) / SLAB);
  const square = ground(speckled(PAVING, 0.14), slabs * SLAB, true);
  square.add(joints(slabs)).translateZ(entrance - depth / 2);
  square.renderOrder = -1;
  // The square lies in its plane, and is drawn over it.
  const grass = ground(speckled(GRASS, 0.4), 3 * far, false);
  grass.renderOrder = -2;
  scene.add(sky(far / 2), grass, square, hills(0.8 * far));
  scene.fog = new Fog(HORIZON.getHex(), far / 20, far);
  return far;
}
