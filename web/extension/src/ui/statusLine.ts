import { statusOf } from "../status";
import { button, element, type Part, setText } from "./dom";
import { tell } from "./worker";

export function statusLine(): Part {
  const [title, detail] = [element("strong"), element("p", { class: "field-hint" })];
  const retry = button("button button-secondary button-sm", () => tell({ type: "wake" }), "Try now");
  const node = element("div", { class: "status" }, element("div", { role: "status" }, title, detail), retry);
  return {
    node,
    update(view) {
      const status = statusOf(view);
      node.dataset.tone = status.tone;
      setText(title, status.title);
      setText(detail, status.detail);
      retry.hidden = view.link.state !== "offline";
    },
  };
}
