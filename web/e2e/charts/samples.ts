/** Made-up data, the same on every run. */

export type Arguments = Record<string, unknown>;

const REGIONS = ["Europe", "Americas", "Asia", "Africa"];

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

export const REVENUE = {
  title: "Revenue by region",
  type: "bar",
  data: quarters,
  x: "quarter",
  y: "revenue",
  series: "region",
};

/** 50,000 points. All lie under 100, but for one spike of 500 at three quarters of the way along. */
export function large(type: "line" | "scatter"): Arguments {
  const data = range(50_000).map((n) => ({
    at: type === "scatter" ? round(n / 50) : minute(n),
    load: n === 37_500 ? 500 : round(50 + Math.sin(n / 2000) * 25 + bell(n) * 14),
  }));
  return { title: "Load", type, data, x: "at", y: "load" };
}
