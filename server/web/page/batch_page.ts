// One batch: its progress, its failures, and its units as they arrive.

import { type Child, div, html, patch } from "../../../viewer/dom";
import {
  formatCount,
  formatNumber,
  formatPercent,
} from "../../../viewer/format";
import { Gallery } from "../../../viewer/gallery";
import { routeHref } from "../../../viewer/shell";
import {
  alarm,
  heading,
  hint,
  link,
  notice,
  panel,
  tile,
} from "../../../viewer/widgets";
import type { Batch, BatchDetail, Failure } from "./api";
import { BatchFiles, getBatch } from "./batch_files";
import { batchTitle, byline, progressBar, stateChip, timing } from "./batches";
import type { Live } from "./live";

const submittedAt = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

const ABSENCES: Record<Batch["state"], string> = {
  running: "Not baked yet",
  done: "No longer in the store",
  failed: "Failed",
  cancelled: "Cancelled",
};

export function unitHref(id: number, name: string): string {
  return routeHref("batch", id, "unit", name);
}

function tiles(batch: Batch): HTMLElement {
  const { jobs } = batch;
  const { label, value } = timing(batch);
  return div(
    "tiles",
    tile(
      "Jobs done",
      formatNumber(jobs.done),
      "plain",
      `of ${formatNumber(batch.total)}`,
    ),
    tile(label, value),
    tile("Running", formatNumber(jobs.running)),
    tile("Queued", formatNumber(jobs.queued)),
    tile("From the cache", formatNumber(jobs.cached)),
    alarm("Failed", jobs.failed, "bad"),
  );
}

function failure({ label, error, log }: Failure): HTMLElement {
  const reason = [html("b", {}, label), " ", error];
  if (log === "") return notice("bad", reason);
  return html(
    "details",
    { class: "notice bad", "data-key": label },
    html("summary", {}, reason),
    html("pre", {}, log),
  );
}

function failuresPanel({ id, failures, jobs }: BatchDetail): HTMLElement {
  return panel(
    "Failures",
    div("scroller stack", failures.map(failure)),
    hint(
      jobs.failed > failures.length &&
        `These are ${formatNumber(failures.length)} of ${formatCount(jobs.failed, "failed job")}. `,
      "To try them again: ",
      html("code", {}, `eyebake retry ${id}`),
    ),
  );
}

function tabTitle(batch: Batch): string {
  const state =
    batch.state === "running"
      ? formatPercent(batch.jobs.done / (batch.total || 1))
      : batch.state;
  return `${state} · ${batchTitle(batch)} · eyebake`;
}

export async function batchPage(
  id: number,
  live: Live,
  lifetime: AbortSignal,
): Promise<Child> {
  const top = div("stack");
  const files = new BatchFiles(id);
  const gallery = new Gallery(files, (name) => unitHref(id, name), lifetime);
  await live.follow(
    (signal) => getBatch(id, signal),
    (batch) => {
      document.title = tabTitle(batch);
      patch(
        top,
        heading(
          [batchTitle(batch), stateChip(batch)],
          byline(batch, submittedAt.format(batch.created_ms)),
          link(routeHref(), "Farm"),
        ),
        progressBar(batch),
        tiles(batch),
        batch.notices.map((text) => notice("warn", text)),
        batch.failures.length > 0 && failuresPanel(batch),
      );
      files.update(batch);
      gallery.show(
        batch.units.map(({ name, ready }) => ({
          name,
          absence: ready ? undefined : ABSENCES[batch.state],
        })),
      );
    },
    lifetime,
  );
  return [top, gallery.element];
}
