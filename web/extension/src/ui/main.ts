import "../../../frames/src/tokens.css";
import "../../../app/src/ui/base.css";
import "../../../app/src/ui/controls.css";
import "./panel.css";
import { PanelRight } from "lucide";
import logo from "../../../app/src/ui/logo.svg";
import { actionLog } from "./actionLog";
import { problemLine, switchRow } from "./controls";
import { button, element, icon, setText } from "./dom";
import { grantList } from "./grantList";
import { pairForm } from "./pairForm";
import { settings } from "./settings";
import { statusLine } from "./statusLine";
import { wantedGrants } from "./wantedGrants";
import { tell, watchView } from "./worker";

const POPUP_LOG_LENGTH = 3;

const root = document.documentElement;
const isPopup = root.dataset.surface === "popup";

const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = (): void => void (root.dataset.theme = dark.matches ? "dark" : "light");
followTheme();
dark.addEventListener("change", followTheme);

function sidePanelButton(): HTMLElement {
  const current = chrome.windows.getCurrent();
  async function open(): Promise<void> {
    await chrome.sidePanel.open({ windowId: (await current).id ?? chrome.windows.WINDOW_ID_CURRENT });
    close();
  }
  return button("button button-ghost button-sm", open, icon(PanelRight), "Open side panel");
}

const title = element("h1", { tabindex: "-1" }, "Sidelight");
const header = element("header", {}, element("img", { class: "logo", src: logo, alt: "" }), title);
if (isPopup) header.append(sidePanelButton());

const problem = problemLine();
const showProblem = (text = ""): void => setText(problem, text);
const status = statusLine();
const pause = switchRow("Pause", async (on) => showProblem(await tell({ type: "pause", on })));
const parts = isPopup
  ? [wantedGrants(), grantList(), actionLog(POPUP_LOG_LENGTH)]
  : [wantedGrants(), grantList(), settings(showProblem), actionLog(Infinity)];

const summary = element("div", { class: "summary card" }, status.node, pause.node);
const whilePaired = element("div", { class: "stack" }, ...parts.map(({ node }) => node));
const whileUnpaired = pairForm();
const main = element("main", { class: "stack" }, problem);
document.body.append(header, main);

let wasPaired: boolean | undefined;
void watchView((view) => {
  const isPaired = view.link.state !== "unpaired" && view.link.state !== "revoked";
  for (const part of [status, ...parts]) part.update(view);
  pause.set(
    view.paused,
    view.paused
      ? "Turn this off to let agents in again. Closing Chrome’s debugging banner also turns it on."
      : "Stops every agent at once.",
  );
  if (isPaired === wasPaired) return;
  const hadFocus = main.contains(document.activeElement);
  pause.node.hidden = !isPaired;
  if (isPaired) showProblem();
  main.replaceChildren(summary, problem, isPaired ? whilePaired : whileUnpaired);
  if (hadFocus) title.focus();
  else if (isPopup && !isPaired) whileUnpaired.querySelector("textarea")?.focus();
  wasPaired = isPaired;
});
void tell({ type: "wake" }).then(showProblem);
