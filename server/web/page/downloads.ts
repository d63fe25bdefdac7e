// A unit's files, each a click away.

import { html, patch } from "../../../viewer/dom";
import { formatBytes, messageOf } from "../../../viewer/format";
import { button, hint, notice, panel } from "../../../viewer/widgets";
import type { UnitDetail } from "./api";
import type { BatchFiles } from "./batch_files";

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

export function downloadsPanel(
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
    html("div", { class: "scroller downloads" }, buttons),
    trouble,
    hint(
      "For the whole batch: ",
      html("code", {}, `eyebake fetch ${files.id} -o OUT`),
    ),
  );
}
