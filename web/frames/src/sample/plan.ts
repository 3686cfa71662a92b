import type { Assumptions } from "./assumptions.ts";

export const OPENING = { customers: 1200, staff: 14, cash: 900_000 };
const QUARTERLY_PAY = 34_000;
const QUARTERLY_OVERHEAD = 40_000;

/** The lines of the table, in order. Money is in whole dollars. */
export const LINES = {
  customers: "Customers (count)",
  revenue: "Revenue",
  costOfSales: "Cost of sales",
  payroll: "Payroll",
  marketing: "Marketing",
  overhead: "Overhead",
  profit: "Operating profit",
  cash: "Closing cash",
} as const;

export type Line = keyof typeof LINES;
export type Period = { name: string } & Record<Line, number>;

export interface Plan {
  quarters: Period[];
  year: Period;
}

export function computePlan(assumptions: Assumptions): Plan {
  let { customers, staff, cash } = OPENING;
  const quarters = ["Q1", "Q2", "Q3", "Q4"].map((name): Period => {
    const opening = customers;
    const won = Math.round((opening * assumptions.growth) / 100);
    customers += won - Math.round((opening * assumptions.churn) / 100);
    staff += assumptions.hires;

    // Customers come and go evenly through the quarter, so the average of them pays.
    const revenue = Math.round(((opening + customers) / 2) * assumptions.price * 3);
    const costOfSales = Math.round((revenue * (100 - assumptions.gross_margin)) / 100);
    const payroll = staff * QUARTERLY_PAY;
    const marketing = Math.round(won * assumptions.acquisition_cost);
    const profit = revenue - costOfSales - payroll - marketing - QUARTERLY_OVERHEAD;
    cash += profit;
    return { name, customers, revenue, costOfSales, payroll, marketing, overhead: QUARTERLY_OVERHEAD, profit, cash };
  });

  const total = (line: Line): number => quarters.reduce((sum, quarter) => sum + quarter[line], 0);
  const year = {
    name: "Year",
    customers,
    revenue: total("revenue"),
    costOfSales: total("costOfSales"),
    payroll: total("payroll"),
    marketing: total("marketing"),
    overhead: total("overhead"),
    profit: total("profit"),
    cash,
  };
  return { quarters, year };
}

export function toCsv({ quarters, year }: Plan): string {
  const periods = [...quarters, year];
  const rows = Object.entries(LINES).map(([line, label]) => [label, ...periods.map((period) => period[line as Line])]);
  return [["Line", ...periods.map(({ name }) => name)], ...rows].map((row) => `${row.join(",")}\r\n`).join("");
}
