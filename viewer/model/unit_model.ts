// A unit's model in a scene: its pose, its aim, its detail and its player.

import {
  Box3,
  type Material,
  type Object3D,
  type Texture,
  Vector3,
} from "three/build/three.module.js";
import type { Stance } from "../figure";
import { radians } from "../headings";
import { TEAM_COLORS } from "../team_colors";
import type { Bake, Unit } from "../unit";
import { type Slot, type UnitGlb, readUnitGlb } from "./unit_glb";

export type ModelStance = Pick<
  Stance,
  "pose" | "turretPose" | "aim" | "showTurret"
>;

/** The sheets' own formula, which works on sRGB. */
const TINT = `#include <map_fragment>
  diffuseColor.rgb *= pow(mix(vec3(1.0), teamColor, texture2D(teamMask, vUv).r), vec3(2.2));`;

function tint(material: Material, mask: Texture, color: Vector3): void {
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, {
      teamMask: { value: mask },
      teamColor: { value: color },
    });
    shader.fragmentShader =
      "uniform sampler2D teamMask;\nuniform vec3 teamColor;\n" +
      shader.fragmentShader.replace("#include <map_fragment>", TINT);
  };
}

export class UnitModel {
  /** In metres: +y up, the front toward +z, the origin at the feet. */
  readonly root: Object3D;
  private readonly teamColor = new Vector3(1, 1, 1);
  /** By `keyOf`: a pose's meshes, from the finest level on. */
  private readonly levels = new Map<string, Object3D[]>();
  private shown: Object3D[] = [];

  private constructor(private readonly glb: UnitGlb) {
    this.root = glb.root;
    for (const { turret, pose, object } of [...glb.meshes].sort(
      (a, b) => a.level - b.level,
    )) {
      const key = UnitModel.keyOf(turret, pose);
      this.levels.set(key, [...(this.levels.get(key) ?? []), object]);
      object.castShadow = true;
    }
    for (const [material, mask] of glb.teamMasks)
      tint(material, mask, this.teamColor);
  }

  static async load(
    bake: Bake,
    unit: Unit,
    wanted: (slot: Slot) => boolean,
  ): Promise<UnitModel> {
    if (unit.model === undefined)
      throw new Error("it was baked without `glb` in `--outputs`.");
    const file = await bake.blob(unit.name, unit.model);
    return new UnitModel(await readUnitGlb(file, unit, wanted));
  }

  private static keyOf(turret: boolean, pose: number): string {
    return `${turret ? "turret" : "hull"} ${pose}`;
  }

  hasPose(pose: number): boolean {
    return this.levels.has(UnitModel.keyOf(false, pose));
  }

  /** A name of TEAM_COLORS; any other leaves the colours as they are drawn. */
  setTeam(name: string): void {
    this.teamColor
      .fromArray([...(TEAM_COLORS.get(name) ?? [255, 255, 255])])
      .divideScalar(255);
  }

  /** Only what shows is in the scene, so hidden poses cost a frame nothing. */
  show({ pose, turretPose, aim, showTurret }: ModelStance, level = 0): void {
    const { body, turret, mount } = this.glb;
    for (const object of this.shown) object.parent?.remove(object);
    const put = (parent: Object3D, index: number) => {
      const levels = this.levels.get(UnitModel.keyOf(parent === turret, index));
      const object = levels?.[level] ?? levels?.at(-1);
      if (object) parent.add(object);
      return object ?? [];
    };
    this.shown = [
      put(body, pose),
      showTurret ? put(turret, turretPose) : [],
    ].flat();
    turret.position.copy(mount(pose));
    turret.rotation.y = -radians(aim);
  }

  /** Of what shows now, in the space of the root's parent. */
  bounds(): Box3 {
    this.root.updateMatrixWorld(true);
    return new Box3().setFromObject(this.root);
  }
}
