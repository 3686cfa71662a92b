import { element } from "../charts/dom.ts";
import { describe, type Part, showFigure } from "./parts.ts";
import type { Line } from "./plan.ts";

const FIGURES: [Line, string][] = [
  ["revenue", "Revenue"],
  ["profit", "Operating profit"],
  ["cash", "Year-end cash"],
  ["customers", "Customers"],
];

export function keyFigures(): Part[] {
  return FIGURES.map(([line, label]) => {
    const figure = element("span", { class: "figure" });
    const change = element("dd", { class: "change" });
    const root = element("div", { class: "card" }, element("dt", {}, label), element("dd", {}, figure), change);
    return {
      root,
      update({ plan, baseline, formats }) {
        const [value, planned] = [plan.year[line], baseline.year[line]];
        const isCount = line === "customers";
        showFigure(figure, value, isCount ? formats.count(value) : formats.money(value));
        const difference = isCount ? formats.signedCount(value - planned) : formats.signedMoney(value - planned);
        change.textContent = value === planned ? "On baseline" : `${difference} vs baseline`;
        change.dataset.sign = String(Math.sign(value - planned));
        describe(root, label, { value, baseline: planned });
      },
    };
  });
}
