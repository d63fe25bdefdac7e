// A batch's failures, and what will mend them.

import { type Child, html } from "../../../viewer/dom";
import { formatCount } from "../../../viewer/format";
import { hint, link, prose } from "../../../viewer/widgets";
import type { Failure } from "./api";

/** Jobs that only lacked another's result say nothing new of their unit. */
function causes(failures: readonly Failure[]): Failure[] {
  const explained = new Set<string>();
  return failures.filter(({ folder, cause }) => {
    const news = cause !== "other_job" || !explained.has(folder);
    explained.add(folder);
    return news;
  });
}

/** `href` gives the address of a failure's unit, if it should link to one. */
export function failureNotices(
  failures: readonly Failure[],
  href: (unit: string) => string | undefined = () => undefined,
): Child {
  return causes(failures).map(({ label, folder, error, log }) => {
    const address = href(folder);
    return html(
      "div",
      { class: "notice bad", "data-key": label },
      address === undefined ? html("b", {}, label) : link(address, label),
      " ",
      prose(error),
      log !== "" &&
        html(
          "details",
          {},
          html("summary", {}, "Its log"),
          html("pre", {}, log),
        ),
    );
  });
}

export function remedy(
  batch: number,
  failures: readonly Failure[],
  retryHelps = failures.some(({ cause }) => cause === "farm"),
): Child {
  const refused = failures.filter(({ cause }) => cause === "input").length;
  return [
    refused > 0 &&
      hint(
        `The art or the roster is at fault in ${formatCount(refused, "job")}. Correct it, and submit the roster again.`,
      ),
    retryHelps &&
      hint(
        prose(
          `Jobs that crashed, or ran out of memory or time, may pass on another try: \`eyebake retry ${batch}\``,
        ),
      ),
  ];
}
