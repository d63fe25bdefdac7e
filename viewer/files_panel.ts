// The list of a unit's files.

import { type Child, div, html } from "./dom";
import { formatBytes } from "./format";
import { panel } from "./widgets";

/** `path` is from the unit's folder. */
export interface UnitFile {
  path: string;
  bytes: number;
}

/** `offer` makes the link or the button that gives a file. */
export function filesPanel(
  files: readonly UnitFile[],
  offer: (path: string, label: Child) => HTMLElement,
  below?: Child,
): HTMLElement {
  const offers = files
    .filter(({ path }) => !path.startsWith("report/"))
    .sort(
      (a, b) =>
        Number(a.path.startsWith("pose_")) - Number(b.path.startsWith("pose_")),
    )
    .map(({ path, bytes }) =>
      offer(path, [
        path,
        " ",
        html("span", { class: "hint" }, formatBytes(bytes)),
      ]),
    );
  return panel("Files", div("scroller files", offers), below);
}
