// The farm at a glance: its health, its history, its batches and its workers.

import { routeHref } from "../../../viewer/address";
import { type Child, div, html, patch } from "../../../viewer/dom";
import { formatBytes, formatCount, formatNumber } from "../../../viewer/format";
import { setTitle } from "../../../viewer/shell";
import {
  alarm,
  bar,
  chip,
  heading,
  hint,
  link,
  panel,
  prose,
  tile,
} from "../../../viewer/widgets";
import type { BatchList, Overview, Worker } from "./api";
import { batchRow, gauge, nameplate } from "./batches";
import { getJson } from "./connection";
import { health, storeNearlyFull } from "./health";
import { HistoryCharts, throughput } from "./history";
import type { Live } from "./live";

const BATCHES_PER_PAGE = 12;

function tiles(overview: Overview): HTMLElement {
  const { jobs, workers, store, history } = overview;
  const slots = workers.reduce((sum, worker) => sum + worker.slots, 0);
  return div(
    "tiles",
    tile("Queued", formatNumber(jobs.queued)),
    tile(
      "Running",
      formatNumber(jobs.running),
      "plain",
      `in ${formatCount(slots, "slot")}`,
    ),
    tile(
      "Done",
      formatNumber(jobs.done),
      "plain",
      `${formatNumber(throughput(history))} a minute`,
    ),
    alarm("Failed", jobs.failed, "bad"),
    tile("Workers", formatNumber(workers.length)),
    tile(
      "Store",
      formatBytes(store.bytes),
      storeNearlyFull(overview) ? "warn" : "plain",
      `of ${formatBytes(store.capacity_bytes)}`,
    ),
  );
}

function workerChip({ state, running, slots }: Worker): HTMLElement {
  if (state === "draining") return chip("draining", "warn");
  return running > 0
    ? chip(`${running} of ${slots} busy`, "busy")
    : chip("idle", "good");
}

function workerRow(worker: Worker): HTMLElement {
  const {
    budget_bytes: budget,
    reserved_bytes: reserved,
    measured_bytes: measured,
  } = worker;
  const label = `${formatBytes(measured)} measured, ${formatBytes(reserved)} reserved, ${formatBytes(budget)} budget`;
  const doing = worker.jobs.join(", ");
  const shares = bar(label, [
    [measured / budget, "busy"],
    [(reserved - measured) / budget, "accent"],
  ]);
  return div(
    "row",
    nameplate(
      worker.name,
      workerChip(worker),
      html("p", { class: "hint one-line", title: doing }, doing || "No jobs"),
    ),
    gauge(
      shares,
      `${formatBytes(reserved)} of ${formatBytes(budget)}`,
      `${formatNumber(worker.jobs_done)} done`,
    ),
  );
}

function batchesPanel(
  { batches, next }: BatchList,
  before: number,
  nowMs: number,
): HTMLElement {
  return panel(
    "Batches",
    div(
      "rows",
      batches.map((batch) => batchRow(batch, nowMs)),
    ),
    batches.length === 0 &&
      hint(
        "None yet. Send one with: ",
        html("code", {}, "eyebake submit roster.toml"),
      ),
    (before > 0 || next > 0) &&
      html(
        "nav",
        { class: "neighbours", "aria-label": "More batches" },
        before > 0 && link(routeHref(), "← Newest"),
        next > 0 && link(routeHref("before", next), "Older →"),
      ),
  );
}

function workersPanel(workers: readonly Worker[]): HTMLElement {
  return panel(
    "Workers",
    div("rows", workers.map(workerRow)),
    workers.length === 0 && hint("None is connected."),
  );
}

/** Lists the batches older than `before`, or the newest if that is 0. */
export async function farmPage(
  before: number,
  live: Live,
  lifetime: AbortSignal,
): Promise<Child> {
  const top = div("stack");
  const charts = new HistoryCharts(lifetime);
  const lists = div("columns");
  const query = `limit=${BATCHES_PER_PAGE}${before > 0 ? `&before=${before}` : ""}`;
  const load = async () =>
    [
      await getJson<Overview>("overview", lifetime),
      await getJson<BatchList>(`batches?${query}`, lifetime),
    ] as const;
  await live.follow(
    load,
    ([overview, list]) => {
      const { tone, headline, advice } = health(
        overview,
        before > 0 ? [] : list.batches,
      );
      setTitle(`${headline} · eyebake`);
      patch(
        top,
        heading(
          [html("span", { class: `lamp ${tone}` }), headline],
          prose(advice ?? `${location.host} · eyebake ${overview.version}`),
        ),
        tiles(overview),
      );
      charts.show(overview);
      patch(
        lists,
        batchesPanel(list, before, overview.now_ms),
        workersPanel(overview.workers),
      );
    },
    lifetime,
  );
  return [top, charts.element, lists];
}
