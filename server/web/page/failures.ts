// A batch's failures, and what will mend them.

import { type Child, html } from "../../../viewer/dom";
import { formatCount } from "../../../viewer/format";
import { hint, link, prose } from "../../../viewer/widgets";
import type { Failure } from "./api";

/**
 * One for each reason that a unit has, with how many other jobs gave it. Jobs
 * that only lacked another's result say nothing new of their unit.
 */
function reasons(
  failures: readonly Failure[],
): (Failure & { others: number })[] {
  const found: (Failure & { others: number })[] = [];
  for (const failure of failures) {
    const known = found.filter(({ folder }) => folder === failure.folder);
    const same = known.find(({ error }) => error === failure.error);
    if (failure.cause === "other_job" && known.length > 0) continue;
    if (same) same.others++;
    else found.push({ ...failure, others: 0 });
  }
  return found;
}

/** `href` gives the address of a failure's unit, if it should link to one. */
export function failureNotices(
  failures: readonly Failure[],
  href: (unit: string) => string | undefined = () => undefined,
): Child {
  return reasons(failures).map(({ label, folder, error, log, others }) => {
    const address = href(folder);
    return html(
      "div",
      { class: "notice bad", "data-key": label },
      address === undefined ? html("b", {}, label) : link(address, label),
      others > 0 ? ` and ${formatCount(others, "other job")}: ` : ": ",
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
