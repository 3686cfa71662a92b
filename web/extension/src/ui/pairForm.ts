import { readPairingCode } from "../pairingCode";
import { isLoopback } from "../sites";
import { oneFieldForm } from "./controls";
import { element, setText } from "./dom";
import { tell } from "./worker";

function describe(pasted: string): string {
  const code = readPairingCode(pasted);
  if (!code) return "A code works once, for ten minutes.";
  const url = new URL(code.chatUrl);
  const warning = url.protocol === "http:" && !isLoopback(url) ? " Traffic to it is not encrypted." : "";
  return `This code is for ${code.chatUrl}. Pair only if that server is yours.${warning}`;
}

export function pairForm(): HTMLElement {
  const input = element("textarea", { class: "input input-code", placeholder: "sl1.…" });
  const hint = element("p", { class: "field-hint", "aria-live": "polite" }, describe(""));
  const form = oneFieldForm({
    label: "Pairing code",
    input,
    hint,
    submit: element("button", { class: "button button-primary" }, "Pair"),
    async onSubmit(code) {
      const problem = await tell({ type: "pair", code });
      if (!problem) input.value = "";
      setText(hint, describe(input.value));
      return problem;
    },
  });
  form.classList.add("stacked");
  // The server's name comes before the button, to the eye and to a screen reader.
  form.append(...form.querySelectorAll("button"));
  input.addEventListener("input", () => setText(hint, describe(input.value)));
  input.addEventListener("keydown", (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return element(
    "section",
    {},
    element("h2", {}, "Let your agents use this browser"),
    element(
      "p",
      { class: "lead" },
      "In Sidelight, open Settings, then Browsers, and make a code. Agents can then use only the sites that you grant here.",
    ),
    form,
  );
}
