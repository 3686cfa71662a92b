import { oneFieldForm, switchRow } from "./controls";
import { button, element, type Part, setText } from "./dom";
import { tell } from "./worker";

function unpairing(onProblem: (problem?: string) => void): HTMLElement {
  const start = button("button button-secondary", () => ask(true), "Unpair");
  const keep = button("button button-secondary", () => ask(false), "Cancel");
  const confirm = button("button button-danger", unpair, "Unpair and remove grants");
  const question = element("div", { class: "form-actions", hidden: "" }, keep, confirm);
  question.addEventListener("keydown", ({ key }) => key === "Escape" && ask(false));

  function ask(isAsking: boolean): void {
    start.hidden = isAsking;
    question.hidden = !isAsking;
    (isAsking ? keep : start).focus();
  }

  async function unpair(): Promise<void> {
    ask(false);
    onProblem(await tell({ type: "unpair" }));
  }

  return element("div", { class: "unpairing" }, start, question);
}

/** `onUnpairProblem` is for a place that is still on show once this part is not. */
export function settings(onUnpairProblem: (problem?: string) => void): Part {
  const name = element("input", { class: "input", maxlength: "80" });
  const rename = element("button", { class: "button button-secondary" }, "Rename");
  const form = oneFieldForm({
    label: "Name",
    input: name,
    submit: rename,
    onSubmit: (name) => tell({ type: "rename", name }),
  });
  const sleep = switchRow("Sleep between tasks", (on) => tell({ type: "sleep", on }));
  const pushProblem = element("p", { class: "notice notice-warning", role: "alert" });
  let savedName = "";
  const offerRename = (): void => void (rename.hidden = name.value === savedName);
  name.addEventListener("input", offerRename);
  return {
    node: element(
      "section",
      { class: "settings" },
      element("h2", {}, "This browser"),
      form,
      sleep.node,
      pushProblem,
      unpairing(onUnpairProblem),
    ),
    update(view) {
      if (view.name !== savedName) {
        name.value = savedName = view.name;
        if (document.activeElement === rename) name.focus();
      }
      offerRename();
      const hint = "The server wakes it through the browser's push service.";
      sleep.set(view.sleeps, view.subscribing ? "Subscribing to the browser's push service…" : hint);
      setText(pushProblem, view.pushProblem ? `${view.pushProblem} Nothing could wake it, so it stays awake.` : "");
    },
  };
}
