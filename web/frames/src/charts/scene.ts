/** Draws a chart on a canvas. Hovering is not drawn here, so that it costs the same for any number of points. */

import { BarController, BarElement, Chart, Filler, Legend, LinearScale, LineController, LineElement } from "chart.js";
import { PointElement, type Scale, type ScaleOptions, ScatterController, Title } from "chart.js";
import { DAY, type Format, tickFormat } from "./format.ts";
import { type LabelPlan, type Measure, planLabels, shorten } from "./labels.ts";
import type { Point } from "./loners.ts";
import { marksOf } from "./marks.ts";
import { type Column, sharedUnit, type Sheet, type Span } from "./sheet.ts";
import type { Theme } from "./theme.ts";
import { finestStep, PIXELS_PER_TICK, type Tick, timeTicks } from "./timeTicks.ts";

Chart.register(BarController, LineController, ScatterController, BarElement, LineElement, PointElement);
Chart.register(LinearScale, Filler, Legend, Title);

export interface Scene {
  sheet: Sheet;
  /** Those that are not hidden. */
  columns: Column[];
  span: Span;
  theme: Theme;
  width: number;
  height: number;
}

export interface Drawing {
  scene: Scene;
  canvas: HTMLCanvasElement;
  isSideways: boolean;
  area: { left: number; top: number; right: number; bottom: number };
  /** The axis of x, which runs down the side if the bars lie on theirs. */
  along: Scale;
  across: Scale;
  /** How far the bars of a series stand from the middle of their row, and how thick they are. */
  laneOf(column: Column): { offset: number; thickness: number };
  destroy(): void;
}

type Axis = ScaleOptions<"linear">;

const FONT_SIZE = 12;
const ruler = document.createElement("canvas").getContext("2d");

function measurer(font: string): Measure {
  if (ruler) ruler.font = font;
  return (text) => ruler?.measureText(text).width ?? 0;
}

export function labelPlan({ sheet, span, width, columns, theme }: Omit<Scene, "height">): LabelPlan | undefined {
  if (!sheet.isEven) return undefined;
  const barsPerRow = sheet.chart.stacked ? 1 : columns.length;
  return planLabels(sheet, span, width, barsPerRow, measurer(`${FONT_SIZE}px ${theme.font}`));
}

/** A picture has its own title, legend and background. On the page those are HTML. */
export function draw(scene: Scene, purpose: "page" | "picture"): Drawing {
  const { sheet, theme, width, height } = scene;
  const isPicture = purpose === "picture";
  const plan = labelPlan(scene);
  const isSideways = plan?.sidewaysHeight !== undefined;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const [along, across] = [xAxis(scene, plan), valueAxis(scene, isSideways)];
  const title = isPicture ? shorten(sheet.chart.title, width - 48, measurer(`600 16px ${theme.font}`)) : "";
  const font = { family: theme.font, size: FONT_SIZE };

  Chart.defaults.font = { ...Chart.defaults.font, ...font };
  const chart = new Chart(canvas, {
    type: sheet.chart.kind === "area" ? "line" : sheet.chart.kind,
    data: { datasets: marksOf(scene, isSideways) },
    options: {
      responsive: false,
      animation: false,
      events: [],
      parsing: false,
      devicePixelRatio: isPicture ? 2 : devicePixelRatio,
      indexAxis: isSideways ? "y" : "x",
      layout: { padding: isPicture ? 24 : { top: 4, right: 8 } },
      scales: isSideways ? { x: across, y: { ...along, reverse: true } } : { x: along, y: across },
      plugins: {
        title: {
          display: title !== "",
          text: title,
          align: "start",
          color: theme.text,
          font: { size: 16, weight: 600 },
        },
        legend: {
          display: isPicture && sheet.columns.length > 1,
          position: "bottom",
          labels: {
            boxWidth: 10,
            boxHeight: 10,
            padding: 16,
            generateLabels: () =>
              scene.columns.map(({ name, index }) => ({
                text: shorten(name, 320, measurer(`${FONT_SIZE}px ${theme.font}`)),
                fillStyle: theme.color(index),
                fontColor: theme.quietText,
                lineWidth: 0,
                borderRadius: 3,
              })),
          },
        },
      },
    },
  });
  if (isPicture) {
    Object.assign(chart.ctx, { globalCompositeOperation: "destination-over", fillStyle: theme.background });
    chart.ctx.fillRect(0, 0, width, height);
  }
  const { x, y } = chart.scales as Record<"x" | "y", Scale>;
  const axes = isSideways ? { along: y, across: x } : { along: x, across: y };
  const laneOf: Drawing["laneOf"] = (column) => {
    const index = scene.columns.indexOf(column);
    const bar = chart.getDatasetMeta(index).data[0] as unknown as Record<"x" | "y" | "width" | "height", number>;
    const side = isSideways ? "y" : "x";
    const row = (chart.data.datasets[index]?.data[0] as Point)[side];
    return { offset: bar[side] - axes.along.getPixelForValue(row), thickness: isSideways ? bar.height : bar.width };
  };
  return { scene, canvas, isSideways, area: chart.chartArea, ...axes, laneOf, destroy: () => chart.destroy() };
}

function axis({ theme }: Scene, title: string, length: number): Axis {
  const text = shorten(title, length - 64, measurer(`500 ${FONT_SIZE}px ${theme.font}`));
  return {
    type: "linear",
    offset: false,
    border: { display: false },
    title: { display: title !== "", text, color: theme.quietText, font: { weight: 500 }, padding: 4 },
    grid: { display: false, offset: false, drawTicks: false },
    ticks: { color: theme.quietText, padding: 8, maxRotation: 0 },
  };
}

function numberTicks(format: (largest: number) => Format): NonNullable<Axis["ticks"]> {
  return {
    callback: (value, _, ticks) => format(Math.max(...ticks.map((tick) => Math.abs(tick.value))))(Number(value)),
  };
}

function valueAxis(scene: Scene, isSideways: boolean): Axis {
  const { sheet, columns, theme } = scene;
  const { kind, stacked, yTitle } = sheet.chart;
  const length = isSideways ? scene.width * 0.6 : scene.height;
  const base = axis(scene, yTitle, length);
  const isWhole = columns.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)));
  return {
    ...base,
    beginAtZero: kind === "bar" || kind === "area",
    stacked: stacked && kind === "bar",
    grid: { ...base.grid, display: true, color: ({ tick }) => (tick?.value === 0 ? theme.baseline : theme.grid) },
    ticks: {
      ...base.ticks,
      ...numberTicks((largest) => tickFormat(largest, sharedUnit(columns))),
      precision: isWhole ? 0 : undefined,
      maxTicksLimit: Math.max(5, Math.min(11, Math.round(length / (isSideways ? 56 : 40)))),
    },
  };
}

function xAxis(scene: Scene, plan: LabelPlan | undefined): Axis {
  const { sheet, span, theme, width } = scene;
  const { kind, stacked, x } = sheet.chart;
  const speaksForItself = x.title === "" && x.zone === "" && (x.scale !== "number" || sheet.isYears);
  const base = axis(scene, speaksForItself ? "" : sheet.xName, plan?.sidewaysHeight ?? width);
  const [from, to] = [sheet.position(span.first), sheet.position(span.last)];
  const most = Math.max(2, Math.floor((width - 56) / PIXELS_PER_TICK));
  if (kind === "scatter") base.grid = { ...base.grid, display: !sheet.isEven, color: theme.grid };

  const withTicks = (ticks: Tick[], margin: number, rotation = 0): Axis => ({
    ...base,
    min: from - margin,
    max: to + margin,
    stacked: stacked && kind === "bar",
    afterBuildTicks: (scale) => void (scale.ticks = ticks.map(({ value }) => ({ value }))),
    ticks: {
      ...base.ticks,
      autoSkip: false,
      minRotation: rotation,
      maxRotation: rotation,
      callback: (_, index) => ticks[index]?.label,
    },
  });
  if (plan) return withTicks(plan.ticks, kind === "bar" || kind === "scatter" || from === to ? 0.5 : 0, plan.rotation);
  if (from === to) return withTicks([{ value: from, label: [sheet.label(span.first)] }], Math.abs(from) / 100 || DAY);
  if (x.scale === "time") {
    return withTicks(timeTicks(from, to, most, finestStep(x.values)), kind === "scatter" ? (to - from) * 0.03 : 0);
  }
  return {
    ...base,
    ...(kind === "scatter" ? {} : { min: from, max: to }),
    ticks: {
      ...base.ticks,
      ...numberTicks((largest) => tickFormat(largest, x.unit, !sheet.isYears)),
      precision: x.values.every(Number.isInteger) ? 0 : undefined,
      includeBounds: false,
      maxTicksLimit: most + 3,
    },
  };
}
