/** Which row the pointer is at, and the tooltip and markers that show it. */

import { element, place, swatch } from "./dom.ts";
import { columnFormat } from "./format.ts";
import { heightOf } from "./marks.ts";
import type { Drawing } from "./scene.ts";
import { cell, type Column, sharedUnit } from "./sheet.ts";

export interface Spot {
  x: number;
  y: number;
}

const REACH = 40;
/** Within this many pixels along x, a pointer cannot tell rows apart. */
const BLUR = 2;
const OFFSET = 14;
const MOST_IN_ONE_COLUMN = 10;

export function valuesAt({ scene }: Drawing, row: number): Column[] {
  return scene.columns.filter((column) => !Number.isNaN(cell(column, row)));
}

export function rowAt(drawing: Drawing, spot: Spot): number | undefined {
  const { scene, along, across, isSideways } = drawing;
  const { sheet, span, columns } = scene;
  const rowFrom = (pixel: number): number => sheet.rowFrom(along.getValueForPixel(pixel) ?? 0);
  const pixel = isSideways ? spot.y : spot.x;
  const pixelOf = (row: number): number => along.getPixelForValue(sheet.position(row));
  const nearestMark = (sideways: number, reach: number): number | undefined => {
    let nearest: { row?: number; distance: number } = { distance: reach };
    const last = Math.min(span.last, rowFrom(pixel + sideways) - 1);
    for (let row = Math.max(span.first, rowFrom(pixel - sideways)); row <= last; row++) {
      for (const column of columns) {
        const level = across.getPixelForValue(heightOf(scene, column, row));
        const distance = Math.hypot(pixelOf(row) - pixel, level - spot.y);
        if (distance < nearest.distance) nearest = { row, distance };
      }
    }
    return nearest.row;
  };

  if (sheet.chart.kind === "scatter") return nearestMark(REACH, REACH);
  // Where rows share a pixel, the pointer's height chooses among them, so that a spike can be read.
  const isDense = span.last - span.first > scene.width;
  const chosen = isDense ? nearestMark(BLUR, Infinity) : undefined;
  if (chosen !== undefined) return chosen;
  const after = Math.min(span.last, Math.max(span.first, rowFrom(pixel)));
  const before = Math.max(span.first, after - 1);
  return Math.abs(pixelOf(before) - pixel) < Math.abs(pixelOf(after) - pixel) ? before : after;
}

/** What is read out for a row, and the same to be shown. */
export function describeRow(drawing: Drawing, row: number): { words: string; tooltip: HTMLElement } {
  const { sheet, theme } = drawing.scene;
  const { kind, stacked, names, yTitle } = sheet.chart;
  const columns = valuesAt(drawing, row);
  const lines: { name: string; value: string; color?: string }[] = columns.map((column) => ({
    name: column.name,
    value: column.format(cell(column, row)),
    color: theme.color(column.index),
  }));
  const isBareNumber = sheet.chart.x.scale === "number" && !sheet.isYears;
  let heading = isBareNumber ? `${sheet.xName}: ${sheet.label(row)}` : sheet.label(row);
  if (kind === "scatter") {
    const [only] = lines;
    const isGroup = only !== undefined && lines.length === 1 && sheet.columns.length > 1 && yTitle !== "";
    heading = [names?.values[row], isGroup && only.name].filter(Boolean).join(" · ");
    if (isGroup) only.name = yTitle;
    lines.unshift({ name: sheet.xName, value: sheet.label(row) });
  }
  if (stacked && columns.length > 1) {
    const values = columns.map((column) => cell(column, row));
    const total = values.reduce((sum, value) => sum + value);
    lines.push({ name: "Total", value: columnFormat(values, sharedUnit(columns))(total) });
  }
  if (lines.length === 0) lines.push({ name: "No value", value: "" });

  const list = element("div", { class: lines.length > MOST_IN_ONE_COLUMN ? "lines crowded" : "lines" });
  for (const { name, value, color } of lines) {
    const mark = kind === "scatter" && lines.length === 2 ? "" : swatch(color ?? "transparent");
    list.append(element("div", {}, mark, element("span", { class: "name" }, name), element("b", {}, value)));
  }
  const words = [heading, ...lines.map(({ name, value }) => `${name} ${value}`)].filter(Boolean).join(", ");
  return { words, tooltip: element("div", { class: "tooltip" }, heading && element("strong", {}, heading), list) };
}

export function markRow(layer: HTMLElement, drawing: Drawing, row: number, tooltip: HTMLElement, spot?: Spot): void {
  const { scene, along, across, area, isSideways } = drawing;
  const { kind } = scene.sheet.chart;
  const at = along.getPixelForValue(scene.sheet.position(row));
  const band = kind === "bar" ? Math.max(2, Math.abs(along.getPixelForValue(row + 1) - at)) : 1;
  const guide = element("div", { class: kind === "bar" ? "band" : "rule" });
  if (isSideways) place(guide, { left: area.left, width: area.right - area.left, top: at - band / 2, height: band });
  else place(guide, { left: at - band / 2, width: band, top: area.top, height: area.bottom - area.top });
  layer.replaceChildren(...(kind === "scatter" ? [] : [guide]));

  let level = (area.top + area.bottom) / 2;
  for (const column of kind === "bar" ? [] : valuesAt(drawing, row)) {
    const dot = element("div", { class: "dot" });
    level = across.getPixelForValue(heightOf(scene, column, row));
    dot.style.background = scene.theme.color(column.index);
    place(dot, { left: at, top: level });
    layer.append(dot);
  }

  layer.append(tooltip);
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const beside = (away: number, size: number, room: number): number =>
    Math.max(0, at + away + size <= room ? at + away : at - away - size);
  const around = (centre: number, size: number, room: number): number =>
    Math.max(0, Math.min(room - size, centre - size / 2));
  if (isSideways) {
    const left = around(spot?.x ?? (area.left + area.right) / 2, width, scene.width);
    return place(tooltip, { left, top: beside(band / 2, height, scene.height) });
  }
  const top = around(kind === "scatter" ? level : (spot?.y ?? level), height, scene.height);
  place(tooltip, { left: beside(OFFSET + Math.min(band * 0.3, 48), width, scene.width), top });
}
