import { problemLine } from "./controls";
import { button, element, keyedRows, type Part, setText } from "./dom";
import { tell } from "./worker";

function card(origin: string, summary: string): HTMLElement {
  const problem = problemLine();
  const grant = async (): Promise<void> => setText(problem, (await tell({ type: "grant", site: origin })) ?? "");
  return element(
    "div",
    { class: "wanted", role: "group", "aria-label": `Request for ${origin}` },
    element("p", {}, "An agent asks to use ", element("strong", {}, origin), "."),
    element("p", { class: "field-hint" }, "It will see what you see there, signed in as you. In its own words:"),
    element("blockquote", { dir: "auto" }, summary),
    problem,
    element(
      "div",
      { class: "form-actions" },
      button("button button-secondary", () => tell({ type: "refuse", origin }), "Refuse"),
      button("button button-primary", grant, "Grant access"),
    ),
  );
}

/** One card for each site, however many steps wait for it. */
export function wantedGrants(): Part {
  const node = element("div", { class: "wanted-list", "aria-live": "polite" });
  const showRows = keyedRows(node, () => document.querySelector("h1"));
  return {
    node,
    update({ wanted }) {
      const origins = [...new Set(wanted.map(({ origin }) => origin))];
      showRows(origins, (origin) => card(origin, wanted.find((grant) => grant.origin === origin)?.summary ?? ""));
    },
  };
}
