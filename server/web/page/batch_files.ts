// A batch's results, read from the farm.

import {
  type Bake,
  type Unit,
  fileUrl,
  loadPicture,
} from "../../../viewer/unit";
import { type BatchDetail, type UnitDetail, get, getJson } from "./api";

export function getBatch(
  id: number,
  signal?: AbortSignal,
): Promise<BatchDetail> {
  return getJson(`batches/${id}`, signal);
}

export class BatchFiles implements Bake {
  /** The units that can be read, in the batch's order. */
  ready: readonly string[] = [];

  constructor(readonly id: number) {}

  static of(batch: BatchDetail): BatchFiles {
    const files = new BatchFiles(batch.id);
    files.update(batch);
    return files;
  }

  update({ units }: BatchDetail): void {
    this.ready = units.filter(({ ready }) => ready).map(({ name }) => name);
  }

  async unit(name: string): Promise<Unit | undefined> {
    return this.ready.includes(name)
      ? getJson(this.path(fileUrl(name, "unit.json")))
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

  /** `path` is from the unit's folder. */
  async blob(unit: string, path: string): Promise<Blob> {
    return (await get(this.path(fileUrl(unit, path)))).blob();
  }

  /** The files' paths are from the unit's folder. */
  async detail(unit: string): Promise<UnitDetail> {
    const { files, previous } = await getJson<UnitDetail>(
      `batches/${this.id}/units/${encodeURIComponent(unit)}`,
    );
    return {
      previous,
      files: files.map(({ path, bytes }) => ({
        path: path.slice(unit.length + 1),
        bytes,
      })),
    };
  }

  private path(url: string): string {
    return `batches/${this.id}/files/${url}`;
  }
}
