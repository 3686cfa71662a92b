/** What a person, or the agent, may change. */
export const ASSUMPTIONS = {
  growth: { label: "New customers", unit: "%", per: "per quarter", base: 18, min: 0, max: 50, step: 0.5 },
  churn: { label: "Churn", unit: "%", per: "per quarter", base: 3, min: 0, max: 20, step: 0.5 },
  price: { label: "Price", unit: "$", per: "per month", base: 240, min: 50, max: 500, step: 5 },
  gross_margin: { label: "Gross margin", unit: "%", per: "of revenue", base: 76, min: 30, max: 95, step: 1 },
  acquisition_cost: { label: "Marketing", unit: "$", per: "per sign-up", base: 900, min: 0, max: 3000, step: 50 },
  hires: { label: "Hires", unit: "", per: "per quarter", base: 1, min: 0, max: 10, step: 1 },
} as const;

export type Name = keyof typeof ASSUMPTIONS;
export type Assumptions = Record<Name, number>;

export const NAMES = Object.keys(ASSUMPTIONS) as Name[];
export const BASELINE = Object.fromEntries(NAMES.map((name) => [name, ASSUMPTIONS[name].base])) as Assumptions;

/** Throws, in words for the agent, unless every change is to a known assumption and within its range. */
export function withChanges(assumptions: Assumptions, changes: Record<string, unknown>): Assumptions {
  for (const [name, value] of Object.entries(changes)) {
    if (!Object.hasOwn(ASSUMPTIONS, name)) throw new Error(`There is no "${name}". Choose from ${NAMES.join(", ")}.`);
    const { min, max } = ASSUMPTIONS[name as Name];
    const fits = typeof value === "number" && value >= min && value <= max;
    if (!fits) throw new Error(`${name} must be a number from ${min} to ${max}.`);
    if (name === "hires" && !Number.isInteger(value)) throw new Error("hires must be a whole number.");
  }
  return { ...assumptions, ...changes };
}
