const THEME_AWARE = /var\(\s*--color-|color-scheme|data-theme/;
const LIGHT_BACKGROUND = /background(-color)?\s*:\s*(white|light|#[d-f][\da-f]*[d-f]|#[d-f].[d-f]|rgb\(\s*2\d\d)/i;
const LONGEST_MATCH = 40;

/**
 * Judges from its source whether a page was written for a light canvas only. Such a page stays light, as it would in a
 * tab of its own: in the dark theme, its default text would be light on the light backgrounds that it sets.
 */
export class LightOnlyDetector {
  #aware = false;
  #assumesLight: boolean;
  #overlap = "";

  /** A fragment takes the shell's colours, so it assumes nothing until it sets a light background. */
  constructor(hasShell: boolean) {
    this.#assumesLight = !hasShell;
  }

  /** Takes the next piece of the source, and gives the verdict so far. */
  read(source: string): boolean {
    const text = this.#overlap + source;
    this.#overlap = text.slice(-LONGEST_MATCH);
    this.#aware ||= THEME_AWARE.test(text);
    this.#assumesLight ||= LIGHT_BACKGROUND.test(text);
    return this.#assumesLight && !this.#aware;
  }
}

/** Where `shell.css` is among the document's styles, if the server included it. */
export function findShell(): { sheet: CSSStyleSheet; index: number } | undefined {
  for (const sheet of document.styleSheets) {
    const index = [...sheet.cssRules].findIndex((rule) => rule instanceof CSSLayerBlockRule && rule.name === "shell");
    if (index >= 0) return { sheet, index };
  }
  return undefined;
}
