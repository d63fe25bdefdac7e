// One batch: its progress, its failures, and its units as they arrive.

import { returnHref, routeHref, withQuery } from "../../../viewer/address";
import type { GalleryEntry } from "../../../viewer/card";
import { type Child, div, patch } from "../../../viewer/dom";
import {
  formatCount,
  formatNumber,
  formatPercent,
} from "../../../viewer/format";
import { Gallery } from "../../../viewer/gallery";
import { paradeLink, paradePage } from "../../../viewer/parade/parade_page";
import { setTitle } from "../../../viewer/shell";
import {
  alarm,
  heading,
  hint,
  link,
  notice,
  panel,
  prose,
  tile,
} from "../../../viewer/widgets";
import type { Batch, BatchDetail, BatchUnit } from "./api";
import { BatchFiles } from "./batch_files";
import {
  batchTitle,
  byline,
  formatTime,
  progressBar,
  stateChips,
  timing,
} from "./batches";
import { failureNotices, remedy } from "./failures";
import type { Live } from "./live";

const ABSENCES: Record<Batch["state"], string> = {
  running: "Not baked yet",
  done: "No longer in the store",
  failed: "No longer in the store",
  cancelled: "Cancelled",
};

export function unitHref(id: number, name: string): string {
  return routeHref("batch", id, "unit", name);
}

export function paradeHref(id: number): string {
  return routeHref("batch", id, "parade");
}

function toEntry(batch: BatchDetail, unit: BatchUnit): GalleryEntry {
  const { name, ready, error, warnings, quality, digest, turret } = unit;
  // A turret may be finished after its hull.
  const top =
    turret && batch.units.find((other) => other.name === turret)?.digest;
  return {
    name,
    error,
    warnings,
    quality,
    hullViews: unit.hull_views,
    absence: ready ? undefined : ABSENCES[batch.state],
    revision: digest + (top ?? ""),
  };
}

export function entryOf(
  batch: BatchDetail,
  name: string,
): GalleryEntry | undefined {
  const unit = batch.units.find((each) => each.name === name);
  return unit && toEntry(batch, unit);
}

function tiles(batch: BatchDetail): HTMLElement {
  const { id, jobs, units } = batch;
  const { label, value } = timing(batch);
  const filter = (show: string, passes: (unit: BatchUnit) => boolean) =>
    link(
      withQuery(routeHref("batch", id), { show }),
      `in ${formatCount(units.filter(passes).length, "unit")}`,
    );
  return div(
    "tiles",
    tile(
      "Jobs done",
      formatNumber(jobs.done),
      "plain",
      `of ${formatNumber(batch.total)}`,
    ),
    tile(label, value),
    batch.state === "running" && [
      tile("Running", formatNumber(jobs.running)),
      tile("Queued", formatNumber(jobs.queued)),
    ],
    tile("From the cache", formatNumber(jobs.cached)),
    jobs.cancelled > 0 && tile("Cancelled", formatNumber(jobs.cancelled)),
    alarm(
      "Warnings",
      batch.warnings,
      "warn",
      filter("warnings", (unit) => unit.warnings > 0),
    ),
    alarm(
      "Failed",
      jobs.failed,
      "bad",
      filter("failed", (unit) => unit.error !== undefined),
    ),
  );
}

function failuresPanel(batch: BatchDetail): HTMLElement {
  const { id, failures, jobs, units } = batch;
  const href = (folder: string) =>
    units.some(({ name }) => name === folder)
      ? unitHref(id, folder)
      : undefined;
  return panel(
    "Failures",
    div("scroller stack", failureNotices(failures, href)),
    jobs.failed > failures.length &&
      hint(
        `These are from the first ${formatNumber(failures.length)} of ${formatCount(jobs.failed, "failed job")}. Each unit's page has its own.`,
      ),
    remedy(id, failures, batch.retry_helps),
  );
}

function tabTitle(batch: Batch): string {
  const state =
    batch.state === "running"
      ? formatPercent(batch.jobs.done / (batch.total || 1))
      : batch.state;
  const warnings =
    batch.warnings > 0 ? `, ${formatCount(batch.warnings, "warning")}` : "";
  return `${state}${warnings} · ${batchTitle(batch)} · eyebake`;
}

export async function batchPage(
  id: number,
  live: Live,
  lifetime: AbortSignal,
): Promise<Child> {
  const top = div("stack");
  const files = new BatchFiles(id, lifetime);
  const gallery = new Gallery(files, (name) => unitHref(id, name), lifetime);
  await live.follow(
    () => files.batch(),
    (batch) => {
      setTitle(tabTitle(batch));
      patch(
        top,
        div(
          "toolbar",
          heading(
            [batchTitle(batch), stateChips(batch)],
            byline(batch, formatTime(batch.created_ms)),
            link(routeHref(), "Farm"),
          ),
          files.ready.length > 0 && paradeLink(paradeHref(id)),
        ),
        progressBar(batch),
        tiles(batch),
        batch.notices.map((text) => notice("warn", prose(text))),
        batch.failures.length > 0 && failuresPanel(batch),
      );
      gallery.show(
        batch.units.map((unit) => toEntry(batch, unit)),
        batch.state !== "running",
      );
    },
    lifetime,
  );
  return [top, gallery.element];
}

export async function batchParadePage(
  id: number,
  live: Live,
  lifetime: AbortSignal,
): Promise<Child> {
  const bake = new BatchFiles(id, lifetime);
  // A new field for each unit that arrives would leave no time to look at it.
  const batch = await live.watch(
    () => bake.batch(),
    ({ state }) => [state, bake.ready.length > 0],
    lifetime,
  );
  setTitle(`Parade ground · ${batchTitle(batch)} · eyebake`);
  return paradePage(
    {
      bake,
      names: bake.ready,
      back: link(returnHref("batch", id), batchTitle(batch)),
      href: (name) => unitHref(id, name),
    },
    lifetime,
  );
}
