import { button, element, setText } from "./dom";

let lastId = 0;

export function problemLine(): HTMLElement {
  return element("p", { id: `problem-${++lastId}`, class: "field-problem", role: "alert" });
}

interface FormOptions {
  label: string;
  input: HTMLInputElement | HTMLTextAreaElement;
  submit: HTMLButtonElement;
  hint?: HTMLElement;
  /** Gives the problem, if there was one. */
  onSubmit: (value: string) => Promise<string | undefined>;
}

/** One field, its button, and what went wrong. */
export function oneFieldForm({ label, input, submit, hint, onSubmit }: FormOptions): HTMLFormElement {
  const problem = problemLine();
  const notes = hint ? [hint, problem] : [problem];
  input.id = `field-${++lastId}`;
  if (hint) hint.id = `hint-${lastId}`;
  input.setAttribute("aria-describedby", notes.map(({ id }) => id).join(" "));
  input.spellcheck = false;
  input.autocomplete = "off";

  function show(text = ""): void {
    setText(problem, text);
    input.ariaInvalid = text ? "true" : null;
  }

  const form = element(
    "form",
    { class: "one-field" },
    element("label", { for: input.id }, label),
    input,
    submit,
    ...notes,
  );
  input.addEventListener("input", () => show());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    // Not `disabled`, which would drop the focus.
    submit.ariaDisabled = "true";
    show();
    void onSubmit(input.value).then((text) => {
      submit.ariaDisabled = null;
      show(text);
    });
  });
  return form;
}

export interface SwitchRow {
  node: HTMLElement;
  set(on: boolean, hint: string): void;
}

export function switchRow(label: string, onChange: (on: boolean) => unknown): SwitchRow {
  const id = `switch-${++lastId}`;
  const control = button("switch", () => onChange(control.ariaChecked !== "true"));
  const hint = element("p", { id: `${id}-hint`, class: "field-hint" });
  Object.assign(control, { id, role: "switch" });
  control.setAttribute("aria-describedby", hint.id);
  return {
    node: element(
      "div",
      { class: "switch-row" },
      element("div", {}, element("label", { for: id }, label), hint),
      control,
    ),
    set(on, text) {
      control.ariaChecked = String(on);
      setText(hint, text);
    },
  };
}
