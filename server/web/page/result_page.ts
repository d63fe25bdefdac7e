// One unit of a batch: the report's page, with its last bake, model and files.

import type { Child } from "../../../viewer/dom";
import { routeHref } from "../../../viewer/shell";
import type { Exhibit } from "../../../viewer/turntable";
import { unitPage } from "../../../viewer/unit_page";
import { heading, link } from "../../../viewer/widgets";
import { Refusal } from "./api";
import { BatchFiles, getBatch } from "./batch_files";
import { unitHref } from "./batch_page";
import { batchTitle } from "./batches";
import { downloadsPanel } from "./downloads";
import { modelPanel } from "./model_panel";

/** Undefined if the store has let that bake go. */
async function earlierBake(
  id: number,
  name: string,
): Promise<Exhibit | undefined> {
  try {
    const bake = BatchFiles.of(await getBatch(id));
    const unit = await bake.unit(name);
    return unit && { title: `Before, in #${id}`, bake, unit, viewpoint: "eye" };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function resultPage(
  id: number,
  name: string,
  lifetime: AbortSignal,
): Promise<Child> {
  const batch = await getBatch(id);
  const files = BatchFiles.of(batch);
  const back = link(routeHref("batch", id), batchTitle(batch));
  const unit = await files.unit(name);
  if (!unit)
    return heading(name, "This batch has no finished unit of that name.", back);
  const { previous, files: list } = await files.detail(name);
  const compare = previous > 0 ? await earlierBake(previous, name) : undefined;
  document.title = `${name} · ${batchTitle(batch)} · eyebake`;
  const page = unitPage(
    {
      bake: files,
      unit,
      back,
      names: files.ready,
      href: (other) => unitHref(id, other),
      compare,
      extras: (player) =>
        unit.model !== undefined &&
        modelPanel(files.blob(name, unit.model), unit, player, lifetime),
    },
    lifetime,
  );
  return [page, downloadsPanel(files, name, list)];
}
