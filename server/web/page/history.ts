// The last five minutes as charts.

import {
  type Axis,
  Chart,
  type ChartSpec,
  type Series,
} from "../../../viewer/chart";
import { html } from "../../../viewer/dom";
import {
  formatBytes,
  formatDuration,
  formatNumber,
} from "../../../viewer/format";
import type { Point } from "../../../viewer/unit";
import { panel } from "../../../viewer/widgets";
import type { Overview, Sample } from "./api";

/** In seconds from now. A farm that has just started gets the shorter one. */
const LAST_MINUTE: Axis = { first: -60, last: 0, tick: 20 };
const LAST_FIVE_MINUTES: Axis = { first: -300, last: 0, tick: 120 };
/** Jobs end in bursts, so throughput is a mean over this many samples. */
const RATE_SAMPLES = 10;

/** Jobs a minute, as of the sample at `index`. */
export function throughput(
  history: readonly Sample[],
  index = history.length - 1,
): number {
  const recent = history.slice(
    Math.max(0, index + 1 - RATE_SAMPLES),
    index + 1,
  );
  const finished = recent.reduce((sum, sample) => sum + sample.finished, 0);
  return Math.round((60 * finished) / (recent.length || 1));
}

function formatAge(offset: number): string {
  const seconds = Math.round(-offset);
  if (seconds <= 1) return "now";
  return `−${seconds % 60 === 0 ? formatDuration(seconds) : `${seconds} s`}`;
}

export class HistoryCharts {
  readonly element = html("div", { class: "charts" });
  private readonly queue: Chart;
  private readonly rate: Chart;
  private readonly memory: Chart;

  constructor(private readonly lifetime: AbortSignal) {
    this.queue = this.add({ label: "Queue", formatY: formatNumber });
    this.rate = this.add({ label: "Throughput", formatY: formatNumber });
    this.memory = this.add({
      label: "Memory",
      formatY: formatBytes,
      bytes: true,
    });
  }

  show({ history, now_ms }: Overview): void {
    const axis = history.length > 60 ? LAST_FIVE_MINUTES : LAST_MINUTE;
    const series = (
      name: string,
      tone: Series["tone"],
      style: Series["style"],
      value: (sample: Sample, index: number) => number,
    ): Series => {
      const points = history.map((sample, index): Point => [
        (sample.time_ms - now_ms) / 1000,
        value(sample, index),
      ]);
      return {
        name,
        tone,
        style,
        points: points.filter(([x]) => x >= axis.first),
      };
    };
    this.queue.show(axis, [
      series("Queued", "accent", "area", ({ queued }) => queued),
      series("Running", "busy", "line", ({ running }) => running),
    ]);
    this.rate.show(axis, [
      series("Jobs a minute", "good", "area", (_, index) =>
        throughput(history, index),
      ),
    ]);
    this.memory.show(axis, [
      series("Budget", "plain", "dashed", ({ budget_bytes }) => budget_bytes),
      series(
        "Reserved",
        "accent",
        "line",
        ({ reserved_bytes }) => reserved_bytes,
      ),
      series(
        "Measured",
        "busy",
        "area",
        ({ measured_bytes }) => measured_bytes,
      ),
    ]);
  }

  private add(spec: Pick<ChartSpec, "label" | "formatY" | "bytes">): Chart {
    const chart = new Chart({ ...spec, formatX: formatAge }, this.lifetime);
    this.element.append(panel(spec.label, chart.element));
    return chart;
  }
}
