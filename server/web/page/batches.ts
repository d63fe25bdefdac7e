// How a batch reads, in the list and on its own page.

import { routeHref } from "../../../viewer/address";
import { type Child, div, html } from "../../../viewer/dom";
import {
  formatCount,
  formatDuration,
  formatNumber,
} from "../../../viewer/format";
import { type Tone, bar, chip, hint, prose } from "../../../viewer/widgets";
import type { Batch } from "./api";

const STATE_TONES: Record<Batch["state"], Tone> = {
  running: "busy",
  done: "good",
  failed: "bad",
  cancelled: "plain",
};

export function batchTitle({ id, name }: Batch): string {
  return name || `Batch ${id}`;
}

export function stateChips({ state, warnings }: Batch): Child {
  const warned = warnings > 0;
  return [
    chip(state, warned && state === "done" ? "plain" : STATE_TONES[state]),
    warned && chip(formatCount(warnings, "warning"), "warn"),
  ];
}

const times = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

export function formatTime(ms: number): string {
  return times.format(ms);
}

function progressText({ jobs, total }: Batch): string {
  return `${formatNumber(jobs.done)} of ${formatNumber(total)}`;
}

export function progressBar(batch: Batch): SVGElement {
  const { jobs, total } = batch;
  return bar(`${progressText(batch)} jobs done`, [
    [jobs.done / total, "good"],
    [jobs.failed / total, "bad"],
    [jobs.running / total, "busy"],
  ]);
}

/** The time left, or the time that it took. */
export function timing(batch: Batch): { label: string; value: string } {
  if (batch.state !== "running") {
    return {
      label: "Took",
      value: formatDuration(batch.took_ms / 1000),
    };
  }
  return {
    label: "Time left",
    value:
      batch.seconds_left === null
        ? "unknown"
        : formatDuration(batch.seconds_left),
  };
}

/** Whose it is, and what sets it apart. */
export function byline(
  { id, owner, priority, keep }: Batch,
  when: string,
): string {
  const parts = [
    `#${id}`,
    owner,
    when,
    priority !== 0 && `priority ${priority}`,
    keep && "kept",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The left half of a row. */
export function nameplate(name: string, state: Child, below: Child): Child {
  return html("div", {}, div("name", html("h3", {}, name), state), below);
}

/** The right half: a bar, with a note under each end. */
export function gauge(shares: Child, left: Child, right: Child): Child {
  const notes = hint(html("span", {}, left), html("span", {}, right));
  return div("gauge", shares, notes);
}

export function batchRow(batch: Batch, nowMs: number): HTMLElement {
  const { label, value } = timing(batch);
  const age = `${formatDuration((nowMs - batch.created_ms) / 1000)} ago`;
  const failed =
    batch.jobs.failed > 0 &&
    html(
      "span",
      { class: "toned bad" },
      ` · ${formatNumber(batch.jobs.failed)} failed`,
    );
  const cancelled =
    batch.jobs.cancelled > 0 &&
    ` · ${formatNumber(batch.jobs.cancelled)} cancelled`;
  return html(
    "a",
    { class: "row", href: routeHref("batch", batch.id), "data-key": batch.id },
    nameplate(batchTitle(batch), stateChips(batch), hint(byline(batch, age))),
    gauge(
      progressBar(batch),
      [`${progressText(batch)} jobs`, failed, cancelled],
      `${label.toLowerCase()} ${value}`,
    ),
    batch.notices
      .slice(0, 1)
      .map((text) => html("p", { class: "toned warn wide" }, prose(text))),
  );
}
