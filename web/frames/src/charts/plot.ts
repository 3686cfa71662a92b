/** The plot on the page: it follows its size, the pointer and the keyboard, and zooms along x. */

import { element, place } from "./dom.ts";
import { describeRow, markRow, rowAt, type Spot, valuesAt } from "./pointing.ts";
import { draw, type Drawing, labelPlan, type Scene } from "./scene.ts";
import type { Span } from "./sheet.ts";

export type Subject = Omit<Scene, "width" | "height">;

const FEWEST_ROWS_TO_ZOOM = 16;
const SHORTEST_DRAG = 8;
const RESIZE_PAUSE_MS = 100;
const SLOW_DRAW_MS = 50;
const KEYS = "Arrow keys read the values. Plus and minus zoom, and 0 shows all.";

export class Plot {
  readonly element = element("div", { class: "plot", tabindex: "0", role: "application" });
  readonly #layer = element("div", { class: "layer", "aria-hidden": "true" });
  readonly #voice = element("div", { class: "unseen", "aria-live": "polite" });
  readonly #onZoom: (span: Span) => void;
  #subject?: Subject;
  #drawing?: Drawing;
  #drawMs = 0;
  #row?: number;
  #dragFrom?: number;

  constructor(onZoom: (span: Span) => void) {
    this.#onZoom = onZoom;
    const plot = this.element;
    plot.setAttribute("aria-roledescription", "chart");
    plot.append(this.#layer, this.#voice, element("p", { id: "keys", hidden: "" }, KEYS));
    plot.addEventListener("pointerdown", (event) => this.#press(event));
    plot.addEventListener("pointermove", (event) => this.#move(this.#spot(event)));
    plot.addEventListener("pointerup", (event) => this.#release(this.#spot(event)));
    plot.addEventListener("pointercancel", () => this.#letGo());
    plot.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#letGo());
    plot.addEventListener("blur", () => this.#letGo());
    plot.addEventListener("keydown", (event) => this.#key(event));

    let pause: ReturnType<typeof setTimeout> | undefined;
    new ResizeObserver(() => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#followSize(), this.#drawMs > SLOW_DRAW_MS ? RESIZE_PAUSE_MS : 0);
    }).observe(plot);
  }

  get drawing(): Drawing | undefined {
    return this.#drawing;
  }

  get canZoom(): boolean {
    return this.#drawing?.isSideways === false && this.#drawing.scene.sheet.length >= FEWEST_ROWS_TO_ZOOM;
  }

  show(subject: Subject): void {
    if (subject.sheet !== this.#subject?.sheet) this.#row = undefined;
    this.#subject = subject;
    this.#drawing?.destroy();
    this.#drawing?.canvas.remove();
    this.#drawing = undefined;
    this.#layer.replaceChildren();
    const width = this.element.clientWidth;
    if (width === 0) return;

    const started = performance.now();
    const needed = labelPlan({ ...subject, width })?.sidewaysHeight;
    this.element.toggleAttribute("data-sideways", needed !== undefined);
    this.element.style.setProperty("--needed-height", `${needed ?? 0}px`);
    this.#drawing = draw({ ...subject, width, height: this.element.clientHeight }, "page");
    this.#drawing.canvas.setAttribute("aria-hidden", "true");
    this.element.prepend(this.#drawing.canvas);
    this.#drawMs = performance.now() - started;
  }

  #followSize(): void {
    const { clientWidth, clientHeight } = this.element;
    const drawn = this.#drawing?.scene;
    const hasChanged = drawn?.width !== clientWidth || drawn.height !== clientHeight;
    if (this.#subject && hasChanged && clientWidth > 0) this.show(this.#subject);
  }

  #spot({ clientX, clientY }: PointerEvent): Spot {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #press(event: PointerEvent): void {
    const spot = this.#spot(event);
    this.#move(spot);
    if (event.button !== 0 || !this.canZoom) return;
    this.#dragFrom = spot.x;
    this.element.setPointerCapture(event.pointerId);
  }

  #dragged(to: number): [number, number] | undefined {
    const [from, area] = [this.#dragFrom, this.#drawing?.area];
    if (from === undefined || !area || Math.abs(to - from) < SHORTEST_DRAG) return undefined;
    return [Math.max(area.left, Math.min(from, to)), Math.min(area.right, Math.max(from, to))];
  }

  #move(spot: Spot): void {
    const drawing = this.#drawing;
    if (!drawing) return;
    const { area } = drawing;
    const dragged = this.#dragged(spot.x);
    if (!dragged)
      return this.#point(spot.y > area.bottom && drawing.isSideways ? undefined : rowAt(drawing, spot), spot);
    const selection = element("div", { class: "selection" });
    const [left, right] = dragged;
    place(selection, { left, width: right - left, top: area.top, height: area.bottom - area.top });
    this.#layer.replaceChildren(selection);
  }

  #release(spot: Spot): void {
    const [dragged, drawing] = [this.#dragged(spot.x), this.#drawing];
    this.#dragFrom = undefined;
    if (!dragged || !drawing) return;
    this.#letGo();
    const rowFrom = (pixel: number): number => drawing.scene.sheet.rowFrom(drawing.along.getValueForPixel(pixel) ?? 0);
    this.#zoom({ first: rowFrom(dragged[0] - 0.01), last: rowFrom(dragged[1] + 0.01) - 1 });
  }

  #letGo(): void {
    this.#dragFrom = undefined;
    this.#layer.replaceChildren();
  }

  #zoom(span: Span): void {
    const sheet = this.#subject?.sheet;
    if (sheet && this.canZoom && sheet.position(span.last) > sheet.position(span.first)) this.#onZoom(span);
  }

  /** With no spot it comes from the keyboard, and is read out. */
  #point(row: number | undefined, spot?: Spot): void {
    if (row === undefined || !this.#drawing) return this.#layer.replaceChildren();
    this.#row = row;
    const { words, tooltip } = describeRow(this.#drawing, row);
    markRow(this.#layer, this.#drawing, row, tooltip, spot);
    if (!spot) this.#voice.textContent = words;
  }

  #key(event: KeyboardEvent): void {
    const drawing = this.#drawing;
    if (!drawing || event.ctrlKey || event.metaKey || event.altKey) return;
    const { sheet, span } = drawing.scene;
    const count = span.last - span.first + 1;
    const within = (row: number): number => Math.max(span.first, Math.min(span.last, row));
    const step = (by: number): void => {
      let row = this.#row === undefined ? span.first : within(this.#row + by);
      // The points of a hidden series are not there to be read.
      const isUnseen = (): boolean => sheet.chart.kind === "scatter" && valuesAt(drawing, row).length === 0;
      while (isUnseen() && within(row + Math.sign(by)) !== row) row += Math.sign(by);
      this.#point(isUnseen() ? this.#row : row);
    };
    const zoomTo = (rows: number): void => {
      const length = Math.min(sheet.length, Math.max(2, Math.round(rows)));
      const centre = within(this.#row ?? span.first + (count >> 1));
      const first = Math.max(0, Math.min(sheet.length - length, centre - (length >> 1)));
      this.#zoom({ first, last: first + length - 1 });
    };
    const page = Math.ceil(count / 10);
    const actions = new Map<string, () => void>([
      ["ArrowRight", () => step(1)],
      ["ArrowDown", () => step(1)],
      ["ArrowLeft", () => step(-1)],
      ["ArrowUp", () => step(-1)],
      ["PageDown", () => step(page)],
      ["PageUp", () => step(-page)],
      ["Home", () => this.#point(span.first)],
      ["End", () => this.#point(span.last)],
      ["+", () => zoomTo(count / 2)],
      ["=", () => zoomTo(count / 2)],
      ["-", () => zoomTo(count * 2)],
      ["0", () => zoomTo(sheet.length)],
    ]);
    if (event.key === "Escape") this.#letGo();
    const action = actions.get(event.key);
    if (!action) return;
    event.preventDefault();
    action();
  }
}
