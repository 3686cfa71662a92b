import { element } from "../charts/dom.ts";
import { ASSUMPTIONS, BASELINE, type Name, withChanges } from "./assumptions.ts";
import { describe, markChange, type Part } from "./parts.ts";

function isAllowed(name: Name, value: number): boolean {
  try {
    withChanges(BASELINE, { [name]: value });
    return true;
  } catch {
    return false;
  }
}

/** A number to type and a slider, for one assumption. */
export function control(name: Name, onChange: (value: number) => void): Part {
  const { label, unit, per, base, min, max, step } = ASSUMPTIONS[name];
  const range = { min: String(min), max: String(max) };
  const field = element("input", { ...range, id: name, type: "number", step: "any", inputmode: "decimal" });
  const slider = element("input", { ...range, type: "range", step: String(step), "aria-label": `${label} slider` });
  const box = element("span", { class: "field" }, unit === "$" ? unit : "", field, unit === "%" ? unit : "");
  const caption = element("label", { for: name }, `${label} `, element("small", {}, per));
  const root = element("div", { class: "control" }, caption, box, slider);
  let current: number = base;

  for (const input of [field, slider]) {
    input.addEventListener("input", () => {
      // On the way to 240 a person types 2, which must neither count nor be corrected.
      const allowed = isAllowed(name, input.valueAsNumber);
      field.ariaInvalid = String(!allowed);
      if (allowed) onChange(input.valueAsNumber);
    });
  }
  const showCurrent = (): void => {
    if (field.valueAsNumber !== current) field.valueAsNumber = current;
    field.ariaInvalid = "false";
  };
  field.addEventListener("blur", showCurrent);

  return {
    root,
    update({ assumptions }) {
      current = slider.valueAsNumber = assumptions[name];
      showCurrent();
      slider.style.setProperty("--filled", `${((current - min) / (max - min)) * 100}%`);
      markChange(box, current);
      describe(root, label, { assumption: name, value: current, baseline: base });
    },
  };
}
