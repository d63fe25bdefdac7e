// A line chart in SVG, whose values can be read off by pointer or by keys.

import { html, onKeys, onResize, patch, svg } from "./dom";
import type { Point } from "./unit";
import type { Tone } from "./widgets";

export interface Series {
  name: string;
  tone: Tone;
  style: "area" | "line" | "dashed";
  /** By ascending x. All series of a chart have the same xs. */
  points: readonly Point[];
}

export interface Axis {
  first: number;
  last: number;
  /** Its multiples are labelled. */
  tick: number;
}

export interface ChartSpec {
  label: string;
  formatX: (x: number) => string;
  formatY: (y: number) => string;
  /** Makes the y ticks round in binary units. */
  bytes?: boolean;
  /** Marked, and read off when nothing is pointed at; by default the last x. */
  mark?: number;
}

const MARGIN = { left: 58, top: 10, right: 16, bottom: 22 };
const Y_STEPS = 2;

/** The least round number that is no less than `value`, and at least 1. */
function roundUp(value: number, bytes: boolean): number {
  if (value <= 1) return 1;
  if (bytes) return 2 ** Math.ceil(Math.log2(value));
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 3, 5].find((step) => step * decade >= value) ?? 10);
}

function ticksOf({ first, last, tick }: Axis): number[] {
  const ticks = [];
  for (let x = Math.ceil(first / tick) * tick; x <= last; x += tick) {
    // Adding 0 turns -0, which would print its sign, into 0.
    ticks.push(x + 0);
  }
  return ticks;
}

export class Chart {
  readonly element: HTMLElement;
  private readonly plot: SVGSVGElement;
  private readonly legend = html("figcaption");
  private axis: Axis = { first: 0, last: 1, tick: 1 };
  private series: readonly Series[] = [];
  private pointedX: number | undefined;

  constructor(
    private readonly spec: ChartSpec,
    lifetime: AbortSignal,
  ) {
    this.plot = svg("svg", { "aria-hidden": "true" });
    this.element = html(
      "figure",
      { class: "chart", tabindex: 0, "aria-label": spec.label },
      this.legend,
      this.plot,
    );
    onResize(this.element, lifetime, () => this.draw());
    this.plot.addEventListener("pointermove", (event) => {
      const { left, width } = this.plot.getBoundingClientRect();
      const share =
        (event.clientX - left - MARGIN.left) /
        (width - MARGIN.left - MARGIN.right);
      const { first, last } = this.axis;
      this.pointAt(first + share * (last - first));
    });
    this.plot.addEventListener("pointerleave", () => this.pointAt(undefined));
    this.element.addEventListener("blur", () => this.pointAt(undefined));
    onKeys(this.element, {
      ArrowLeft: () => this.stepBy(-1),
      ArrowRight: () => this.stepBy(1),
    });
  }

  show(axis: Axis, series: readonly Series[]): void {
    this.axis = axis;
    this.series = series;
    this.draw();
  }

  private get xs(): number[] {
    return this.series[0]?.points.map(([x]) => x) ?? [];
  }

  /** The index of the point whose values the legend gives. */
  private get current(): number {
    const target = this.pointedX ?? this.spec.mark ?? this.axis.last;
    const distances = this.xs.map((x) => Math.abs(x - target));
    return distances.indexOf(Math.min(...distances));
  }

  private pointAt(x: number | undefined): void {
    this.pointedX = x;
    this.draw();
  }

  private stepBy(steps: number): void {
    this.pointAt(this.xs[this.current + steps] ?? this.pointedX);
  }

  private draw(): void {
    const { current } = this;
    const { formatX, formatY, mark } = this.spec;
    const cursor =
      (this.pointedX ?? mark) === undefined ? undefined : this.xs[current];
    patch(
      this.legend,
      this.series.map(({ name, tone, points }) =>
        html(
          "span",
          { class: `key ${tone}` },
          `${name} `,
          html("b", {}, formatY(points[current]?.[1] ?? 0)),
        ),
      ),
      cursor !== undefined && html("span", { class: "at" }, formatX(cursor)),
    );
    if (this.plot.clientWidth > 0) this.drawPlot(cursor);
  }

  private drawPlot(cursor: number | undefined): void {
    const { first, last } = this.axis;
    const { formatX, formatY, bytes = false } = this.spec;
    const highest = Math.max(
      0,
      ...this.series.flatMap(({ points }) => points.map(([, y]) => y)),
    );
    const yStep = roundUp(highest / Y_STEPS, bytes);
    const right = this.plot.clientWidth - MARGIN.right;
    const bottom = this.plot.clientHeight - MARGIN.bottom;
    const toX = (x: number) =>
      MARGIN.left + ((x - first) / (last - first)) * (right - MARGIN.left);
    const toY = (y: number) =>
      bottom - (y / (yStep * Y_STEPS)) * (bottom - MARGIN.top);

    const grid = Array.from({ length: Y_STEPS + 1 }, (_, step) => {
      const y = toY(step * yStep);
      return [
        svg("line", { x1: MARGIN.left, x2: right, y1: y, y2: y }),
        svg(
          "text",
          { x: MARGIN.left - 8, y: y + 4, "text-anchor": "end" },
          formatY(step * yStep),
        ),
      ];
    });
    const ticks = ticksOf(this.axis).map((x) =>
      svg(
        "text",
        { x: toX(x), y: bottom + 17, "text-anchor": "middle" },
        formatX(x),
      ),
    );
    const curves = this.series.map(({ tone, style, points }) => {
      const [start] = points;
      if (!start) return undefined;
      const line =
        "M" +
        points
          .map(([x, y]) => `${toX(x).toFixed(1)},${toY(y).toFixed(1)}`)
          .join("L");
      return svg(
        "g",
        { class: tone },
        style === "area" &&
          svg("path", {
            class: "fill",
            d: `${line}V${bottom}H${toX(start[0])}Z`,
          }),
        svg("path", { class: style, d: line }),
      );
    });
    patch(
      this.plot,
      grid,
      ticks,
      curves,
      cursor !== undefined &&
        svg("path", {
          class: "cursor",
          d: `M${toX(cursor)},${MARGIN.top}V${bottom}`,
        }),
    );
  }
}
