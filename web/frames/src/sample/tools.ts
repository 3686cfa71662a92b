import type { Context, Tool } from "@sidelight/sdk";
import { ASSUMPTIONS, type Assumptions, BASELINE, type Name, NAMES, withChanges } from "./assumptions.ts";
import { computePlan } from "./plan.ts";

function explain(name: Name): string {
  const { label, unit, per, min, max } = ASSUMPTIONS[name];
  return `${label}, ${`${unit} ${per}`.trim()}, ${min} to ${max}`;
}

function outcome(assumptions: Assumptions): string {
  const { revenue, profit, cash, customers } = computePlan(assumptions).year;
  return `Year: revenue $${revenue}, operating profit $${profit}, closing cash $${cash}, ${customers} customers.`;
}

export function contextOf(assumptions: Assumptions): Context {
  const lines = NAMES.map((name) => `- ${name} = ${assumptions[name]} (${explain(name)}; baseline ${BASELINE[name]})`);
  return {
    summary: [`A subscription business's plan for next year. ${outcome(assumptions)}`, "Assumptions:", ...lines].join(
      "\n",
    ),
    data: { currency: "USD", ...computePlan(assumptions) },
  };
}

export function planTools(current: () => Assumptions, set: (assumptions: Assumptions) => void): Tool[] {
  return [
    {
      name: "set_assumption",
      title: "Change an assumption",
      description: "Changes one assumption, and recomputes the plan on screen. Give a percentage as 25, not 0.25.",
      inputSchema: {
        type: "object",
        properties: {
          name: {
            type: "string",
            enum: NAMES,
            description: NAMES.map((name) => `${name}: ${explain(name)}`).join(". "),
          },
          value: { type: "number" },
        },
        required: ["name", "value"],
      },
      execute(input) {
        const name = input.name as Name;
        const before = current();
        set(withChanges(before, { [name]: input.value }));
        return `${name} went from ${before[name]} to ${current()[name]}. ${outcome(current())}`;
      },
    },
    {
      name: "reset_assumptions",
      title: "Go back to the baseline",
      description: "Puts every assumption back to its baseline.",
      inputSchema: { type: "object", properties: {} },
      execute() {
        set(BASELINE);
        return outcome(BASELINE);
      },
    },
    {
      name: "what_if",
      title: "Try a scenario",
      description: "Computes the plan with some assumptions replaced, and changes nothing on screen.",
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(NAMES.map((name) => [name, { type: "number", description: explain(name) }])),
      },
      annotations: { readOnlyHint: true },
      execute: (changes) => computePlan(withChanges(current(), changes)),
    },
  ];
}
