/** The app of `render_chart`. It draws the result and never the input, since only the result has been checked. */

import type { Chart } from "@sidelight/client";
import { clip, textOf } from "../dialect.ts";
import { isRecord } from "../rpc.ts";
import { element } from "./dom.ts";
import { Figure } from "./figure.ts";
import { setLocale } from "./format.ts";
import { Host } from "./host.ts";
import { chartHitTest } from "./picks.ts";
import { applyTheme } from "./theme.ts";

const root = document.documentElement;
const stage = document.body.appendChild(element("div", { class: "stage" }));
let figure: Figure | undefined;
let shownJson: string | undefined;

function say(headline: string, detail = ""): void {
  figure = undefined;
  const notice = element("div", { role: "status" }, element("h1", {}, headline), detail && element("p", {}, detail));
  stage.replaceChildren(element("main", { class: "notice" }, notice));
}

const host: Host = new Host({
  contextChanged(changes) {
    root.toggleAttribute("data-fill", host.fixesHeight);
    setLocale(host.context.locale);
    applyTheme(host.context);
    if (["theme", "styles", "displayMode", "availableDisplayModes"].some((key) => key in changes)) figure?.refresh();
  },
  result({ _meta: meta, content, isError }) {
    const chart = isRecord(meta) ? meta["sidelight/chart"] : undefined;
    if (isError === true) return say("This chart was not drawn", clip(textOf(content), 600));
    if (!isRecord(chart)) return say("This chart has no data", "The host left _meta out of the tool’s result.");
    const json = JSON.stringify(chart);
    if (figure && json === shownJson) return;
    // A pinned app gets later charts too. What was saved belongs to the first.
    figure = new Figure(host, chart as Chart, shownJson === undefined ? host.context.viewState : undefined);
    shownJson = json;
    stage.replaceChildren(figure.element);
    figure.refresh();
  },
  cancelled: () => say("This chart was not drawn", "The call ended before it had a result."),
});

window.sidelightHitTest = chartHitTest(() => figure?.drawing);
applyTheme({});
say("Preparing the chart…");
document.fonts.addEventListener("loadingdone", () => figure?.refresh());
addEventListener("keydown", ({ key }) => {
  const isOnTop = document.querySelector("dialog") === null;
  if (key === "Escape" && isOnTop && host.context.displayMode === "fullscreen") host.requestMode("inline");
});
host.connect().then(
  () => new ResizeObserver(() => host.reportHeight(Math.ceil(stage.getBoundingClientRect().height))).observe(stage),
  () => figure ?? say("This chart was not drawn", "The host did not answer. It must support MCP Apps."),
);
