import { Globe, X } from "lucide";
import { isOffLimits, OWN_PAGES, readSite } from "../sites";
import { oneFieldForm } from "./controls";
import { button, element, icon, keyedRows, type Part } from "./dom";
import { tell } from "./worker";

function row(origin: string): HTMLElement {
  const name = element("span", { class: "visually-hidden" }, `Remove ${origin}`);
  const remove = button("icon-button", () => tell({ type: "removeGrant", origin }), icon(X), name);
  remove.title = "Remove";
  return element("li", {}, icon(Globe), element("span", { class: "origin" }, origin), remove);
}

export function grantList(): Part {
  const input = element("input", {
    class: "input",
    placeholder: "example.com",
    inputmode: "url",
    autocapitalize: "off",
  });
  const list = element("ul", { class: "rows card" });
  const empty = element("p", { class: "field-hint" }, "None yet. An agent asks when it needs one.");
  const showRows = keyedRows(list, () => input);
  let chatUrl = "";
  const form = oneFieldForm({
    label: "Site",
    input,
    submit: element("button", { class: "button button-secondary" }, "Add site"),
    async onSubmit(site) {
      // The worker refuses these too, but only after Chrome has asked the person.
      const origin = readSite(site);
      if (origin && isOffLimits(origin, [], chatUrl)) return OWN_PAGES;
      const problem = await tell({ type: "grant", site });
      if (!problem && input.value === site) input.value = "";
      return problem;
    },
  });
  form.querySelector("label")?.classList.add("visually-hidden");
  return {
    node: element("section", {}, element("h2", {}, "Granted sites"), empty, list, form),
    update({ grants, ...view }) {
      chatUrl = view.chatUrl ?? "";
      showRows(grants, row);
      list.hidden = grants.length === 0;
      empty.hidden = grants.length > 0;
    },
  };
}
