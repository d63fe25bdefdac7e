// A batch's results, read from the farm.

import {
  type Bake,
  type Unit,
  fileUrl,
  loadPicture,
} from "../../../viewer/unit";
import type { BatchDetail, UnitDetail } from "./api";
import { get, getJson } from "./connection";

/** Its requests end with `lifetime`. */
export class BatchFiles implements Bake {
  /** The units that can be read, in the batch's order. */
  ready: readonly string[] = [];

  constructor(
    readonly id: number,
    private readonly lifetime: AbortSignal,
  ) {}

  /** Also brings `ready` up to date. */
  async batch(): Promise<BatchDetail> {
    const batch = await getJson<BatchDetail>(
      `batches/${this.id}`,
      this.lifetime,
    );
    this.ready = batch.units
      .filter(({ ready }) => ready)
      .map(({ name }) => name);
    return batch;
  }

  async unit(name: string): Promise<Unit | undefined> {
    return this.ready.includes(name)
      ? getJson(this.path(name, "unit.json"), this.lifetime)
      : undefined;
  }

  // An <img> cannot send the token, so the bytes go through a blob.
  async picture(unit: string, path: string): Promise<HTMLImageElement> {
    const url = URL.createObjectURL(await this.blob(unit, path));
    try {
      return await loadPicture(url, `${unit}/${path}`);
    } finally {
      URL.revokeObjectURL(url);
    }
  }

  blob(unit: string, path: string): Promise<Blob> {
    return get(`api/${this.path(unit, path)}`, this.lifetime);
  }

  /** The files' paths are from the unit's folder. */
  async detail(unit: string): Promise<UnitDetail> {
    const detail = await getJson<UnitDetail>(
      `batches/${this.id}/units/${encodeURIComponent(unit)}`,
      this.lifetime,
    );
    for (const file of detail.files)
      file.path = file.path.slice(unit.length + 1);
    return detail;
  }

  private path(unit: string, path: string): string {
    return `batches/${this.id}/files/${fileUrl(unit, path)}`;
  }
}
