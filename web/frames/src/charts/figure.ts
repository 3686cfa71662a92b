/** One chart on the page: its title, controls and legend, over the plot or the table. */

import type { Chart } from "@sidelight/client";
import { Download, type IconNode, Maximize2, Minimize2, Table2, ZoomOut } from "lucide";
import { isRecord } from "../rpc.ts";
import { button, element, icon, swatch } from "./dom.ts";
import { csvFile, offerToCopy, pngFile } from "./exports.ts";
import type { ExportedFile, Host } from "./host.ts";
import { Plot, type Subject } from "./plot.ts";
import type { Drawing } from "./scene.ts";
import { Sheet, type Span } from "./sheet.ts";
import { kindOf, summarise } from "./summary.ts";
import { dataTable } from "./table.ts";
import { readTheme } from "./theme.ts";

const HINT_FROM_ROWS = 100;

function control(label: string, shape: IconNode, text: string, onClick: () => void): HTMLButtonElement {
  const made = button(onClick, icon(shape), text);
  made.ariaLabel = made.title = label;
  return made;
}

export class Figure {
  readonly element: HTMLElement;
  readonly #host: Host;
  readonly #sheet: Sheet;
  readonly #hidden: Set<string>;
  #span: Span;
  #showsTable: boolean;
  #table?: HTMLElement;

  readonly #plot = new Plot((span) => this.#change(() => (this.#span = span)));
  readonly #legend = element("div", { class: "legend", role: "group", "aria-label": "Series" });
  readonly #summary = element("p", { class: "unseen", id: "summary" });
  readonly #hint = element("p", { class: "hint" });
  readonly #tableToggle = control("Table", Table2, "Table", () =>
    this.#change(() => (this.#showsTable = !this.#showsTable)),
  );
  readonly #zoomOut = control("Show all", ZoomOut, "Show all", () => {
    this.#change(() => (this.#span = this.#sheet.whole));
    this.#plot.element.focus();
  });
  readonly #enlarge = control("Full screen", Maximize2, "", () =>
    this.#host.requestMode(this.#isFullscreen ? "inline" : "fullscreen"),
  );

  /** `saved` is whatever the host kept, which may be of another chart. */
  constructor(host: Host, chart: Chart, saved: unknown) {
    const { table, hidden } = isRecord(saved) ? saved : { table: false, hidden: [] };
    const sheet = new Sheet(chart);
    const names = sheet.columns.length > 1 ? sheet.columns.map(({ name }) => name) : [];
    this.#host = host;
    this.#sheet = sheet;
    this.#span = sheet.whole;
    this.#showsTable = table === true;
    this.#hidden = new Set(names.filter((name) => Array.isArray(hidden) && hidden.includes(name)));

    for (const name of names) {
      const toggle = (): void => this.#change(() => this.#hidden.delete(name) || this.#hidden.add(name));
      const entry = button(toggle, swatch(""), element("span", {}, name));
      entry.title = name;
      this.#legend.append(entry);
    }
    const controls = element(
      "div",
      { class: "controls" },
      this.#zoomOut,
      this.#tableToggle,
      control("Download PNG", Download, "PNG", () => void this.#export(pngFile(this.#subject()))),
      control("Download CSV", Download, "CSV", () => void this.#export(csvFile(sheet))),
      this.#enlarge,
    );
    const title = element("h1", {}, chart.title || kindOf(this.#subject()));
    this.#plot.element.ariaLabel = title.textContent;
    this.#plot.element.setAttribute("aria-describedby", "summary keys");
    const header = element("header", {}, title, controls);
    this.element = element("main", {}, header, this.#legend, this.#summary, this.#plot.element, this.#hint);
  }

  /** There is none while the table shows. */
  get drawing(): Drawing | undefined {
    return this.#plot.drawing;
  }

  /** Brings everything up to date with the state, the host's context and the theme. */
  refresh(): void {
    const subject = this.#subject();
    const { sheet, span, columns, theme } = subject;
    const isZoomed = span.last - span.first + 1 < sheet.length;
    sheet.columns.forEach(({ name, index }) => {
      const entry = this.#legend.children[index];
      entry?.setAttribute("aria-pressed", String(!this.#hidden.has(name)));
      entry?.firstElementChild?.replaceWith(swatch(theme.color(index)));
    });
    this.#tableToggle.ariaPressed = String(this.#showsTable);
    this.#zoomOut.hidden = this.#showsTable || !isZoomed;
    this.#enlarge.hidden = !this.#host.needsFullscreenButton;
    this.#enlarge.ariaLabel = this.#enlarge.title = this.#isFullscreen ? "Leave full screen" : "Full screen";
    this.#enlarge.replaceChildren(icon(this.#isFullscreen ? Minimize2 : Maximize2));
    this.#legend.hidden = this.#showsTable || sheet.columns.length < 2;
    this.#summary.textContent = summarise(subject);

    if (this.#showsTable) this.#table ??= this.element.appendChild(dataTable(sheet));
    if (this.#table) this.#table.hidden = !this.#showsTable;
    this.#plot.element.hidden = this.#showsTable;
    const zoomHint = sheet.length >= HINT_FROM_ROWS ? "Drag across the chart to zoom in." : "";
    this.#hint.textContent = columns.length === 0 ? "Every series is hidden. Choose one above to show it." : zoomHint;
    this.#hint.hidden = this.#showsTable || this.#hint.textContent === "";
    this.#plot.show(subject);
  }

  get #isFullscreen(): boolean {
    return this.#host.context.displayMode === "fullscreen";
  }

  #subject(): Subject {
    const columns = this.#sheet.columns.filter(({ name }) => !this.#hidden.has(name));
    return { sheet: this.#sheet, columns, span: this.#span, theme: readTheme() };
  }

  /** Something that the person did. */
  #change(apply: () => void): void {
    apply();
    this.refresh();
    this.#host.saveState({ table: this.#showsTable, hidden: [...this.#hidden] });
    const sight = this.#showsTable ? "The user has switched to the table of its data." : this.#summary.textContent;
    this.#host.tellModel(`${this.#plot.element.ariaLabel}: ${sight}`);
  }

  async #export(file: ExportedFile): Promise<void> {
    if (!(await this.#host.download(file))) offerToCopy(file);
  }
}
