import { describe, expect, test } from "vitest";
import { seeded } from "../charts/seeded.testing.ts";
import { ASSUMPTIONS, type Assumptions, BASELINE, NAMES, withChanges } from "./assumptions.ts";
import { axisTop } from "./chart.ts";
import { formatsFor } from "./format.ts";
import { computePlan, OPENING, toCsv } from "./plan.ts";

describe("the plan", () => {
  test("has the first quarter that a pencil gives", () => {
    // 216 won and 36 lost; 1,290 on average pay $720; 15 people.
    expect(computePlan(BASELINE).quarters[0]).toEqual({
      name: "Q1",
      customers: 1380,
      revenue: 928_800,
      costOfSales: 222_912,
      payroll: 510_000,
      marketing: 194_400,
      overhead: 40_000,
      profit: -38_512,
      cash: 861_488,
    });
  });

  test("compounds from quarter to quarter", () => {
    const { quarters, year } = computePlan({ ...BASELINE, growth: 50, churn: 0, price: 100, hires: 2 });
    expect(quarters.map(({ customers }) => customers)).toEqual([1800, 2700, 4050, 6075]);
    expect(year).toMatchObject({ customers: 6075, revenue: 3_656_250, payroll: 2_584_000, marketing: 4_387_500 });
  });

  test("adds up in whole dollars, and fits its chart, whatever the assumptions", () => {
    const random = seeded(5);
    for (let round = 0; round < 200; round++) {
      const entries = NAMES.map((name) => {
        const { min, max } = ASSUMPTIONS[name];
        const value = min + random((max - min) * 100) / 100;
        return [name, name === "hires" ? Math.round(value) : value];
      });
      const { quarters, year } = computePlan(Object.fromEntries(entries) as Assumptions);
      for (const { name, ...period } of [...quarters, year]) {
        expect(Object.values(period).every(Number.isInteger), name).toBe(true);
        const costs = period.costOfSales + period.payroll + period.marketing + period.overhead;
        expect(period.profit).toBe(period.revenue - costs);
      }
      expect(year.cash).toBe(OPENING.cash + year.profit);
      const filled = year.revenue / axisTop(year.revenue);
      expect(filled > 0.6 && filled <= 1, `${filled}`).toBe(true);
    }
  });

  test("exports its table", () => {
    const rows = toCsv(computePlan(BASELINE)).split("\r\n");
    expect([rows[0], rows[6]]).toEqual(["Line,Q1,Q2,Q3,Q4,Year", "Overhead,40000,40000,40000,40000,160000"]);
  });
});

test.each([
  [{ toString: 1 }, 'There is no "toString"'],
  [{ churn: 21 }, "from 0 to 20"],
  [{ price: NaN }, "from 50 to 500"],
  [{ price: "240" }, "must be a number"],
  [{ hires: 1.5 }, "whole number"],
])("the change %o is refused", (changes, message) => {
  expect(() => withChanges(BASELINE, changes)).toThrow(message);
});

test("figures follow the locale, and a small loss is not minus zero", () => {
  expect([1_412_640, -38_512, -200].map(formatsFor("de-DE").thousands)).toEqual(["1.413", "−39", "0"]);
  expect(formatsFor("en-US").signedMoney(151_900)).toBe("+$152K");
});
