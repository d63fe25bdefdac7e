// The last five minutes as charts.

import { type Axis, Chart, type Series } from "../../../viewer/chart";
import { div } from "../../../viewer/dom";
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
  readonly element = div("charts");
  private readonly queue: Chart;
  private readonly rate: Chart;
  private readonly memory: Chart;

  constructor(lifetime: AbortSignal) {
    const add = (label: string, bytes: boolean) => {
      const formatY = bytes ? formatBytes : formatNumber;
      const spec = { label, formatX: formatAge, formatY, bytes };
      const chart = new Chart(spec, lifetime);
      this.element.append(panel(label, chart.element));
      return chart;
    };
    this.queue = add("Queue", false);
    this.rate = add("Throughput", false);
    this.memory = add("Memory", true);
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
      series("Queued", "accent", "area", (at) => at.queued),
      series("Running", "busy", "line", (at) => at.running),
    ]);
    this.rate.show(axis, [
      series("Jobs a minute", "good", "area", (_, index) =>
        throughput(history, index),
      ),
    ]);
    this.memory.show(axis, [
      series("Budget", "plain", "dashed", (at) => at.budget_bytes),
      series("Reserved", "accent", "line", (at) => at.reserved_bytes),
      series("Measured", "busy", "area", (at) => at.measured_bytes),
    ]);
  }
}
