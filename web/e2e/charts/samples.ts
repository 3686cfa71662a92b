/** Made-up data for each kind of chart, the same on every run. */

import type { Arguments } from "./otherHost.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const REGIONS = ["Europe", "Americas", "Asia", "Africa"];
const TOPICS = ["Billing and invoices", "Signing in with a company account", "Exports that take too long to finish"];

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const noise = (seed: number): number => Math.abs(Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1;
const bell = (seed: number): number => noise(seed) + noise(seed + 0.3) + noise(seed + 0.7) - 1.5;
const round = (value: number): number => Math.round(value * 10) / 10;
const minute = (index: number): string => new Date(Date.UTC(2025, 0, 1, 0, index)).toISOString();

const quarters = range(6).flatMap((q) =>
  REGIONS.map((region, r) => ({
    quarter: `Q${(q % 4) + 1} ${2024 + (q >> 2)}`,
    region,
    revenue: `$${Math.round(420 - r * 90 + q * 35 + noise(q * 4 + r) * 80) * 1000}`,
  })),
);
const revenue = { title: "Revenue by region", data: quarters, x: "quarter", y: "revenue", series: "region" };
const visits = range(120).map((day) => ({
  day: minute((day - 40) * 1440).slice(0, 10),
  Search: Math.round(900 + day * 6 + Math.sin(day / 6) * 90 + noise(day) * 70),
  Direct: Math.round(500 + day * 2 + noise(day + 0.5) * 90),
  Social: Math.round(150 + Math.max(0, 500 - Math.abs(day - 70) * 40) + noise(day + 0.2) * 40),
}));

export const SAMPLES = {
  grouped: { ...revenue, type: "bar", yLabel: "Revenue" },
  stacked: { ...revenue, type: "bar", stacked: true, yLabel: "Revenue" },
  negative: {
    title: "Profit each month",
    type: "bar",
    data: MONTHS.map((month, m) => ({ month, profit: round(Math.sin(m / 1.7) * 30 + 12) })),
    x: "month",
    y: "profit",
    yLabel: "Profit (€ thousands)",
  },
  sideways: {
    title: "Support tickets by topic",
    type: "bar",
    data: range(8).map((n) => ({ topic: `${TOPICS[n % 3]} ${n + 1}`, tickets: Math.round(900 / (n + 1.5)) })),
    x: "topic",
    y: "tickets",
  },
  hundreds: {
    title: "Units sold",
    type: "bar",
    data: range(300).map((n) => ({ product: `Product number ${n + 1}`, units: Math.round(9000 / (n + 12)) })),
    x: "product",
    y: "units",
  },
  line: {
    title: "Average high temperature",
    type: "line",
    data: MONTHS.map((month, m) => ({
      month,
      North: round(8 - Math.cos(m / 1.91) * 13),
      Coast: m === 6 || m === 8 ? null : round(19 - Math.cos(m / 1.91) * 6),
      South: round(22 + Math.cos(m / 1.91) * 5),
    })),
    x: "month",
    y: ["North", "Coast", "South"],
    yLabel: "°C",
  },
  years: {
    title: "Share of homes with a heat pump",
    type: "area",
    data: range(25).map((n) => ({ year: 2000 + n, share: `${round(40 / (1 + Math.exp(4 - n / 4)))}%` })),
    x: "year",
    y: "share",
  },
  area: { title: "Visits by source", type: "area", stacked: true, data: visits, x: "day", y: ["Search", "Direct", "Social"] },
  scatter: {
    title: "Engine power and fuel use",
    type: "scatter",
    data: range(90).map((n) => ({
      model: `Model ${n + 1}`,
      body: ["Hatchback", "Estate", "Van"][n % 3],
      power: Math.round(110 + (n % 3) * 45 + bell(n) * 50),
      fuel: round(5 + (n % 3) * 1.8 + bell(n) * 1.4 + bell(n + 200)),
    })),
    x: "power",
    y: "fuel",
    series: "body",
    xLabel: "Power (kW)",
    yLabel: "Litres per 100 km",
  },
  single: { type: "line", data: [{ day: "2025-03-04", orders: 7 }], x: "day", y: "orders" },
  twenty: {
    title: "Twenty teams",
    type: "line",
    data: range(200).map((n) => ({ week: n % 10, team: `Team ${Math.floor(n / 10) + 1}`, score: round(n + noise(n) * 20) })),
    x: "week",
    y: "score",
    series: "team",
  },
} satisfies Record<string, Arguments>;

/** 50,000 points. All lie under 100, but for one spike of 500 at three quarters of the way along. */
export function large(type: "line" | "area" | "bar" | "scatter"): Arguments {
  const data = range(50_000).map((n) => ({
    at: type === "scatter" ? round(n / 50) : minute(n),
    load: n === 37_500 ? 500 : round(50 + Math.sin(n / 2000) * 25 + bell(n) * 14),
  }));
  return { title: "Load", type, data, x: "at", y: "load" };
}
