// One unit of a batch: the report's page, with another bake to compare it with.

import { queryNumber, returnHref, setQuery } from "../../../viewer/address";
import { type Child, html, patch } from "../../../viewer/dom";
import { type UnitFile, filesPanel } from "../../../viewer/files_panel";
import { messageOf } from "../../../viewer/format";
import { modelPanel } from "../../../viewer/model/model_panel";
import { setTitle } from "../../../viewer/shell";
import type { Exhibit } from "../../../viewer/stage";
import { unitPage } from "../../../viewer/unit_page";
import {
  type Choice,
  button,
  hint,
  link,
  menu,
  notice,
  prose,
} from "../../../viewer/widgets";
import type { OtherBake } from "./api";
import { BatchFiles } from "./batch_files";
import { entryOf, paradeHref, unitHref } from "./batch_page";
import { batchTitle, formatTime } from "./batches";
import { Refusal } from "./connection";
import { failureNotices, remedy } from "./failures";
import type { Live } from "./live";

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

function downloads(
  files: BatchFiles,
  unit: string,
  list: readonly UnitFile[],
): HTMLElement {
  const trouble = html("div", { role: "alert" });
  const download = (path: string) =>
    files.blob(unit, path).then(
      (blob) => save(blob, `${unit}/${path}`.replaceAll("/", "_")),
      (error: unknown) =>
        patch(trouble, notice("bad", `${path}: ${messageOf(error)}`)),
    );
  return filesPanel(
    list,
    (path, label) => button(label, () => void download(path)),
    [
      trouble,
      hint(prose(`For the whole batch: \`eyebake fetch ${files.id} -o OUT\``)),
    ],
  );
}

function bakeName({ id, name, owner }: OtherBake): string {
  return `#${id}${name && ` ${name}`} by ${owner}`;
}

/** Undefined if the store has let that bake go. */
async function exhibitOf(
  other: OtherBake,
  title: string,
  name: string,
  lifetime: AbortSignal,
): Promise<Exhibit | undefined> {
  try {
    const bake = new BatchFiles(other.id, lifetime);
    await bake.batch();
    const unit = await bake.unit(name);
    return unit && { title, bake, unit, viewpoint: "eye" };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function resultPage(
  id: number,
  name: string,
  live: Live,
  lifetime: AbortSignal,
): Promise<Child> {
  const files = new BatchFiles(id, lifetime);
  const { batch, detail, entry } = await live.watch(
    async () => {
      const batch = await files.batch();
      const entry = entryOf(batch, name);
      if (!entry)
        throw new Refusal(404, `Batch ${id} has no unit named “${name}”.`);
      return { batch, entry, detail: await files.detail(name) };
    },
    ({ entry, detail }) => [
      entry,
      detail.failures,
      !entry.absence && detail.files,
    ],
    lifetime,
  );
  setTitle(`${name} · ${batchTitle(batch)} · eyebake`);
  const { previous, bakes, failures } = detail;
  const chosen = queryNumber("compare") ?? previous;
  const other = bakes.find((bake) => bake.id === chosen);
  const role = chosen === previous ? "Before, in" : "Compared with";
  const choices = bakes.map((bake): Choice => [
    String(bake.id),
    `${bakeName(bake)}, ${formatTime(bake.created_ms)}`,
  ]);
  const choose = (compare: string) => {
    setQuery({ compare });
    live.rebuild();
  };
  return unitPage(
    {
      bake: files,
      name,
      back: link(returnHref("batch", id), batchTitle(batch)),
      names: batch.units.map((unit) => unit.name),
      href: (unit) => unitHref(id, unit),
      notices: [
        failureNotices(failures),
        remedy(id, failures),
        failures.length === 0 &&
          entry.absence !== undefined &&
          notice("plain", `${entry.absence}.`),
      ],
      error: entry.error,
      compare:
        other &&
        (await exhibitOf(other, `${role} ${bakeName(other)}`, name, lifetime)),
      chooser:
        choices.length > 0
          ? menu(
              "Compare with",
              [["0", "nothing"], ...choices],
              String(chosen),
              choose,
            )
          : undefined,
      model: (unit, player) =>
        modelPanel(files, unit, player, paradeHref(id), lifetime),
      files: downloads(files, name, detail.files),
    },
    lifetime,
  );
}
