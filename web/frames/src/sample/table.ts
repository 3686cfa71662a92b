import { element } from "../charts/dom.ts";
import { describe, type Part, showFigure } from "./parts.ts";
import { type Line, LINES, type Period, type Plan } from "./plan.ts";

const periodsOf = ({ quarters, year }: Plan): Period[] => [...quarters, year];

export function table(shape: Plan): Part {
  const names = periodsOf(shape).map(({ name }) => name);
  const rows = (Object.keys(LINES) as Line[]).map((line) => {
    const figures = names.map(() => element("span", { class: "figure" }));
    const cells = figures.map((figure) => element("td", {}, figure));
    return {
      line,
      figures,
      row: element("tr", { class: line }, element("th", { scope: "row" }, LINES[line]), ...cells),
    };
  });
  const headers = ["$ thousands", ...names].map((name) => element("th", { scope: "col" }, name));
  const head = element("thead", {}, element("tr", {}, ...headers));
  const body = element("tbody", {}, ...rows.map(({ row }) => row));

  return {
    root: element(
      "section",
      { class: "card sheet", tabindex: "0", "aria-label": "Plan table" },
      element("table", { "aria-label": "Plan by quarter" }, head, body),
    ),
    update({ plan, formats }) {
      const periods = periodsOf(plan);
      for (const { line, figures, row } of rows) {
        const isCount = line === "customers";
        figures.forEach((figure, index) => {
          const value = periods[index]?.[line] ?? 0;
          showFigure(figure, value, isCount ? formats.count(value) : formats.thousands(value));
        });
        const values = Object.fromEntries(periods.map((period) => [period.name, period[line]]));
        describe(row, LINES[line], { line, unit: isCount ? "customers" : "USD", ...values });
      }
    },
  };
}
