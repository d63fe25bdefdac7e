// The layout of unit.glb, which no other file knows. See docs/models.md.

/*! Includes three.js, copyright the three.js authors, under the MIT licence. */

import {
  Group,
  type Material,
  type Mesh,
  type Object3D,
  type Texture,
  Vector3,
} from "three/build/three.module.js";
import {
  type GLTF,
  GLTFLoader,
} from "three/examples/jsm/loaders/GLTFLoader.js";
import type { Unit } from "../unit";

/** Of the file, and of its first chunk, which is the JSON. */
const HEADER_BYTES = 20;
const GLB_MAGIC = 0x46546c67;
const DEFAULT_PIXELS_PER_METRE = 16;

interface GltfNode {
  name?: string;
  mesh?: number;
  children?: number[];
  translation?: number[];
  extras?: {
    pose?: number;
    turret?: boolean;
    lod?: number;
    collision?: boolean;
  };
}

interface GltfJson {
  nodes: GltfNode[];
  meshes?: { primitives: { targets?: unknown }[]; weights?: unknown }[];
  scenes: { nodes?: number[] }[];
  animations?: unknown;
}

/** The loader's own parser, which loads a part of a file when it is asked to. */
interface Parser {
  getDependency(kind: "mesh", index: number): Promise<Mesh>;
  getDependency(kind: "texture", index: number): Promise<Texture>;
}

/** Where a mesh belongs. */
export interface Slot {
  turret: boolean;
  pose: number;
  /** 0 is the finest. */
  level: number;
}

export interface UnitGlb {
  /** In metres: +y up, the front toward +z, the origin at the feet. */
  root: Object3D;
  /** The parents of the hull's meshes and of the turret's. */
  body: Object3D;
  turret: Object3D;
  meshes: (Slot & { object: Mesh })[];
  /** The turret's position for a pose of the hull. */
  mount: (pose: number) => Vector3;
  teamMasks: Map<Material, Texture>;
}

function pixelsPerMetre(unit: Unit): number {
  return unit.pixels_per_metre ?? DEFAULT_PIXELS_PER_METRE * unit.art_scale;
}

async function readJson(glb: Blob): Promise<[GltfJson, DataView]> {
  const header = new DataView(await glb.slice(0, HEADER_BYTES).arrayBuffer());
  if (
    header.byteLength < HEADER_BYTES ||
    header.getUint32(0, true) !== GLB_MAGIC
  )
    throw new Error("its file is not a .glb.");
  const end = HEADER_BYTES + header.getUint32(12, true);
  return [
    JSON.parse(await glb.slice(HEADER_BYTES, end).text()) as GltfJson,
    header,
  ];
}

// The loader decodes every texture that a scene or an animation uses, so it gets
// neither. The page hides poses by itself, so it needs no morph targets, and it
// tints by the mask, so it needs no second primitive for the player's colour.
async function openParser(
  glb: Blob,
  json: GltfJson,
  header: DataView,
): Promise<Parser> {
  for (const mesh of json.meshes ?? []) {
    delete mesh.weights;
    mesh.primitives.splice(1);
    for (const primitive of mesh.primitives) delete primitive.targets;
  }
  const text = new Blob([
    JSON.stringify({ ...json, scenes: [], animations: [] }),
  ]);
  const padding = " ".repeat(3 - ((text.size + 3) % 4));
  const rest = glb.slice(HEADER_BYTES + header.getUint32(12, true));
  header.setUint32(12, text.size + padding.length, true);
  header.setUint32(
    8,
    HEADER_BYTES + text.size + padding.length + rest.size,
    true,
  );
  const bytes = await new Blob([header, text, padding, rest]).arrayBuffer();
  const gltf = await new Promise<GLTF>((resolve, reject) =>
    new GLTFLoader().parse(bytes, "", resolve, reject),
  );
  return (gltf as GLTF & { parser: Parser }).parser;
}

/** A file of the art's pixels, as eyebake once wrote it, has names alone. */
function extrasByName({ name = "" }: GltfNode): GltfNode["extras"] {
  const pose = /^(?:turret_)?pose_(\d+)$/.exec(name)?.[1];
  return pose === undefined
    ? { turret: name === "turret" }
    : { pose: Number(pose) };
}

/** Loads the meshes that are `wanted`, and no others. */
export async function readUnitGlb(
  glb: Blob,
  unit: Unit,
  wanted: (slot: Slot) => boolean,
): Promise<UnitGlb> {
  const inPixels = unit.pixels_per_metre === undefined;
  const [json, header] = await readJson(glb);
  const slots: (Slot & { mesh: number })[] = [];
  const restMount = new Vector3();
  const visit = (index: number, outer: Slot) => {
    const node = json.nodes[index] ?? {};
    const extras = (inPixels ? extrasByName(node) : node.extras) ?? {};
    if (extras.collision) return;
    if (extras.turret && node.translation)
      restMount.fromArray(node.translation);
    const slot = {
      turret: outer.turret || extras.turret === true,
      pose: extras.pose ?? outer.pose,
      level: extras.lod ?? outer.level,
    };
    if (node.mesh !== undefined) slots.push({ ...slot, mesh: node.mesh });
    for (const child of node.children ?? []) visit(child, slot);
  };
  // The root is named after the unit, which may well be called "turret".
  for (const index of json.scenes.flatMap(({ nodes = [] }) => nodes)) {
    for (const child of json.nodes[index]?.children ?? [])
      visit(child, { turret: false, pose: 0, level: 0 });
  }

  const parser = await openParser(glb, json, header);
  const meshes = await Promise.all(
    slots.filter(wanted).map(async ({ mesh, ...slot }) => ({
      ...slot,
      object: (await parser.getDependency("mesh", mesh)).clone(),
    })),
  );
  const teamMasks = new Map<Material, Texture>();
  for (const { object } of meshes) {
    const material = object.material as Material;
    const { teamTexture } = material.userData as { teamTexture?: number };
    if (teamTexture !== undefined)
      teamMasks.set(
        material,
        await parser.getDependency("texture", teamTexture),
      );
  }

  const [root, body, turret] = [new Group(), new Group(), new Group()];
  root.add(body.add(turret));
  const metres = 1 / pixelsPerMetre(unit);
  if (inPixels) {
    body.scale.setScalar(metres);
    body.rotation.y = Math.PI;
  }
  const originAtPivot = inPixels || ["flyer", "turret"].includes(unit.kind);
  if (originAtPivot) body.position.y = -unit.ground * metres;
  const point = (pose: number) => {
    const [x = 0, y = 0, z = 0] = unit.turret?.points[pose] ?? [];
    return inPixels
      ? new Vector3(x, z, -y)
      : new Vector3(-x, z, y).multiplyScalar(metres);
  };
  // The file has the turret where the first pose with a mesh carries it.
  const rest = Math.min(
    ...slots.filter((slot) => !slot.turret).map(({ pose }) => pose),
  );
  const mount = (pose: number) => point(pose).sub(point(rest)).add(restMount);
  return { root, body, turret, meshes, mount, teamMasks };
}
