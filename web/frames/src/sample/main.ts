import { connect } from "@sidelight/sdk";
import { Download, RotateCcw } from "lucide";
import { button, element, icon } from "../charts/dom.ts";
import { type Assumptions, BASELINE, NAMES } from "./assumptions.ts";
import { chart } from "./chart.ts";
import { control } from "./controls.ts";
import { formatsFor } from "./format.ts";
import { keyFigures } from "./keyFigures.ts";
import { computePlan, toCsv } from "./plan.ts";
import { load, save } from "./saved.ts";
import { table } from "./table.ts";
import { contextOf, planTools } from "./tools.ts";

// Any other app would name its chat outright. Sidelight serves this page, and has checked the parameter.
const sidelight = connect({ host: new URLSearchParams(location.search).get("host") ?? location.origin });

const baseline = computePlan(BASELINE);
let assumptions = load();
let formats = formatsFor(undefined);

const figures = keyFigures();
const controls = NAMES.map((name) => control(name, (value) => set({ ...assumptions, [name]: value })));
const [bars, sheet] = [chart(baseline), table(baseline)];
const reset = button(() => set(BASELINE), icon(RotateCcw), "Reset");
const exportCsv = button(download, icon(Download), "Export");

function draw(): void {
  const scene = { assumptions, plan: computePlan(assumptions), baseline, formats };
  for (const part of [...figures, ...controls, bars, sheet]) part.update(scene);
  reset.disabled = NAMES.every((name) => assumptions[name] === BASELINE[name]);
}

function set(changed: Assumptions): void {
  assumptions = changed;
  save(assumptions);
  draw();
}

function download(): void {
  // The person was asked and said no, which needs no message.
  sidelight.download("plan.csv", toCsv(computePlan(assumptions))).catch(() => undefined);
}

function showTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

showTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
draw();
const heading = element(
  "div",
  {},
  element("h1", {}, "Next year’s plan"),
  element("p", {}, "A subscription business, with sample figures"),
);
document.body.append(
  element(
    "main",
    {},
    element("header", {}, heading, reset, exportCsv),
    element("dl", {}, ...figures.map(({ root }) => root)),
    bars.root,
    element(
      "section",
      { class: "card assumptions" },
      element("h2", {}, "Assumptions"),
      ...controls.map(({ root }) => root),
    ),
    sheet.root,
  ),
);

sidelight.addContext(() => contextOf(assumptions));
for (const tool of planTools(() => assumptions, set)) sidelight.addTool(tool);
sidelight.onHost(({ theme, locale }) => {
  showTheme(theme);
  formats = formatsFor(locale);
  draw();
});
