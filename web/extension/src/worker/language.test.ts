import { expect, it } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing";
import { readStep } from "./language";
import { STEPS } from "./samples.testing";

it("takes each step of the language", () => {
  expect(STEPS.map(readStep)).toEqual(STEPS.map((step) => ({ step })));
});

it.each([
  [null, "no such step"],
  [{ type: "evaluate", script: "1" }, "no such step"],
  [{ type: "sequence", steps: [] }, "no such step"],
  [{ type: "constructor" }, "no such step"],
  [{ type: "navigate", url: "javascript:alert(1)" }, '"url"'],
  [{ type: "open_tab", url: "file:///tmp/a" }, '"url"'],
  [{ type: "screenshot", method: "Runtime.evaluate" }, '"method"'],
  [{ type: "fill_field", ref: "e1" }, '"value"'],
  [{ type: "outline", page: 0 }, '"page"'],
  [{ type: "click" }, "needs ref or selector"],
  [{ type: "click", ref: "e1", selector: "a" }, "not both"],
  [{ type: "focus_tab" }, "either host or tabId"],
  [{ type: "wait" }, "text or ms"],
])("refuses %j", (step, why) => expect(readStep(step)).toEqual({ fault: expect.stringContaining(why) }));

it("refuses any step with a field of another type, or a number that is not whole", () => {
  const values = [null, [], ["a"], {}, true, "7", 7, -1, 1.5, 2 ** 32];
  const kindOf = (value: unknown) => Object.prototype.toString.call(value);
  const random = seeded(3);
  for (let round = 0; round < 3000; round++) {
    const step = STEPS[random(STEPS.length)];
    const [name, before] = Object.entries(step)[random(Object.keys(step).length)];
    const after = values[random(values.length)];
    if (kindOf(after) === kindOf(before) && (typeof after !== "number" || after === 7)) continue;
    expect(readStep({ ...step, [name]: after }), JSON.stringify([step, name, after])).toHaveProperty("fault");
  }
});
