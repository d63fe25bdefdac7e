// One unit of a batch: the report's page, with its last bake, model and files.

import { type Child, div, html, patch } from "../../../viewer/dom";
import { formatBytes, messageOf } from "../../../viewer/format";
import { routeHref } from "../../../viewer/shell";
import type { Exhibit } from "../../../viewer/turntable";
import { unitPage } from "../../../viewer/unit_page";
import {
  button,
  heading,
  hint,
  link,
  notice,
  panel,
} from "../../../viewer/widgets";
import { Refusal, type UnitDetail } from "./api";
import { BatchFiles, getBatch } from "./batch_files";
import { unitHref } from "./batch_page";
import { batchTitle } from "./batches";
import { modelPanel } from "./model_panel";

/** Long enough for any browser to have taken the download over. */
const KEEP_BLOB_MS = 60_000;

// A plain link cannot send the token.
function save(blob: Blob, name: string): void {
  // Untyped, so that no browser would show a worker's bytes as our own page.
  const href = URL.createObjectURL(
    new Blob([blob], { type: "application/octet-stream" }),
  );
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

function downloadsPanel(
  files: BatchFiles,
  unit: string,
  list: UnitDetail["files"],
): HTMLElement {
  const trouble = html("div", { role: "alert" });
  const download = (path: string) =>
    files.blob(unit, path).then(
      (blob) => save(blob, `${unit}/${path}`.replaceAll("/", "_")),
      (error: unknown) =>
        patch(trouble, notice("bad", `${path}: ${messageOf(error)}`)),
    );
  const buttons = list.map(({ path, bytes }) =>
    button(
      [path, " ", html("span", { class: "hint" }, formatBytes(bytes))],
      () => void download(path),
    ),
  );
  return panel(
    "Downloads",
    div("scroller downloads", buttons),
    trouble,
    hint(
      "For the whole batch: ",
      html("code", {}, `eyebake fetch ${files.id} -o OUT`),
    ),
  );
}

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
