import type { Theme } from "../theme/theme";
import { Background } from "./Background";
import type { DiagramRequest, Drawing } from "./diagramWorker";

const LIMIT_MS = 30_000;

const TOKENS = {
  background: "--color-background-primary",
  mainBkg: "--color-background-secondary",
  nodeBorder: "--color-ring-secondary",
  primaryBorderColor: "--color-ring-secondary",
  primaryTextColor: "--color-text-primary",
  textColor: "--color-text-primary",
  lineColor: "--color-text-tertiary",
  edgeLabelBackground: "--color-background-primary",
};

const mermaid = new Background<DiagramRequest, Drawing>(
  () => new Worker(new URL("./diagramWorker.ts", import.meta.url), { type: "module" }),
  LIMIT_MS,
);

export function drawDiagram(source: string, theme: Theme, signal: AbortSignal): Promise<Drawing> {
  const style = getComputedStyle(document.documentElement);
  const colours = Object.entries(TOKENS).map(([name, token]) => [name, style.getPropertyValue(token)] as const);
  return mermaid.ask({ source, isDark: theme === "dark", colours: Object.fromEntries(colours) }, signal);
}
