import { element } from "../charts/dom.ts";
import { describe, type Part, showFigure } from "./parts.ts";
import type { Plan } from "./plan.ts";

const GRID_STEPS = 4;

/** The least round number at or above `value` whose quarters are round too. */
export function axisTop(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value / GRID_STEPS));
  const step = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].find((step) => step * power * GRID_STEPS >= value) ?? 10;
  return step * power * GRID_STEPS;
}

export function chart(shape: Plan): Part {
  const ticks = Array.from({ length: GRID_STEPS + 1 }, () => element("span"));
  const grid = element(
    "div",
    { class: "grid", "aria-hidden": "true" },
    ...ticks.map((tick) => element("div", {}, tick)),
  );
  const columns = shape.quarters.map(({ name }) => {
    const revenue = element("div", { class: "bar revenue" });
    const costs = element("div", { class: "bar costs" });
    const profit = element("span", { class: "figure" });
    const bars = element("div", { class: "bars", role: "img" }, revenue, costs);
    const column = element("div", { class: "column" }, bars, element("div", { class: "foot" }, `${name} `, profit));
    return { column, bars, revenue, costs, profit };
  });
  const key = (name: string): HTMLElement => element("span", { class: `key ${name.toLowerCase()}` }, `${name} `);

  return {
    root: element(
      "section",
      { class: "card chart" },
      element("header", {}, element("h2", {}, "Profit by quarter"), key("Revenue"), key("Costs")),
      element("div", { class: "plot" }, grid, ...columns.map(({ column }) => column)),
    ),
    update({ plan, formats }) {
      const top = axisTop(Math.max(...plan.quarters.flatMap(({ revenue, profit }) => [revenue, revenue - profit])));
      ticks.forEach((tick, index) => (tick.textContent = formats.money(top * (1 - index / GRID_STEPS))));
      columns.forEach((drawn, index) => {
        const { name = "", revenue = 0, profit = 0 } = plan.quarters[index] ?? {};
        const costs = revenue - profit;
        drawn.revenue.style.height = `${(revenue / top) * 100}%`;
        drawn.costs.style.height = `${(costs / top) * 100}%`;
        drawn.bars.ariaLabel = `Revenue ${formats.money(revenue)}, costs ${formats.money(costs)}`;
        showFigure(drawn.profit, profit, formats.signedMoney(profit));
        describe(drawn.column, `${name} profit`, { quarter: name, unit: "USD", revenue, costs, profit });
      });
    },
  };
}
