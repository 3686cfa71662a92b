/** The host's look, for the page and for the canvas. `tokens.css` stands in for whatever the host leaves out. */

import { isRecord, type Params } from "../rpc.ts";

/** The first is the accent's kin. Each has a contrast of 3:1 with its theme's background. */
const PALETTES = {
  light: ["#dd6b20", "#3573c4", "#1b9a88", "#8f5fc9", "#b98a0a", "#d64c84", "#62962f", "#2b9cc7", "#94664a", "#7d8594"],
  dark: ["#f2934f", "#6ba4ec", "#45c2ad", "#b594ec", "#e2bd4e", "#f07fab", "#93c763", "#62cbec", "#c49a7e", "#a3abba"],
};

export interface Theme {
  background: string;
  text: string;
  quietText: string;
  grid: string;
  baseline: string;
  font: string;
  /** Six-digit hex, so that two more digits make it translucent. */
  color(series: number): string;
}

const root = document.documentElement;
const fonts = document.head.appendChild(document.createElement("style"));
let hostVariables: string[] = [];

export function applyTheme({ theme, styles }: Params): void {
  const isDark = theme === undefined ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  root.dataset.theme = isDark ? "dark" : "light";
  const { variables, css } = isRecord(styles) ? styles : ({} as Params);
  for (const name of hostVariables) root.style.removeProperty(name);
  hostVariables = [];
  for (const [name, value] of Object.entries(isRecord(variables) ? variables : {})) {
    if (!name.startsWith("--") || typeof value !== "string") continue;
    root.style.setProperty(name, value);
    hostVariables.push(name);
  }
  if (isRecord(css) && typeof css.fonts === "string" && css.fonts !== fonts.textContent) fonts.textContent = css.fonts;
}

export function readTheme(): Theme {
  // A host's value may be `light-dark(…)`, which only an element resolves.
  const probe = document.body.appendChild(document.createElement("span"));
  const resolve = (variable: string): string => {
    probe.style.color = `var(${variable})`;
    return getComputedStyle(probe).color;
  };
  const palette = PALETTES[root.dataset.theme === "dark" ? "dark" : "light"];
  const isDark = palette === PALETTES.dark;
  const theme: Theme = {
    background: resolve("--color-background-primary"),
    text: resolve("--color-text-primary"),
    quietText: resolve("--color-text-secondary"),
    grid: isDark ? "#ffffff14" : "#00000012",
    baseline: isDark ? "#ffffff47" : "#00000040",
    font: getComputedStyle(probe).fontFamily,
    color(series) {
      const color = palette[series % palette.length] ?? "";
      return series < palette.length ? color : darker(color);
    },
  };
  probe.remove();
  return theme;
}

function darker(color: string): string {
  return color.replace(/\w\w/g, (hex) => (0x100 + Math.round(parseInt(hex, 16) * 0.64)).toString(16).slice(1));
}
