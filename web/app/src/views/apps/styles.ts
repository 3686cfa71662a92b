import tokens from "../../../../frames/src/tokens.css?raw";

/** The accent is Sidelight's own, and the SDK refuses a name that it does not know. */
const NAMES = new Set(tokens.match(/--(?!color-accent)[\w-]+(?=:)/g));

/** The style variables of MCP Apps, as the page has them in its present theme. */
export function styleVariables(): Record<string, string> {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries([...NAMES].map((name) => [name, style.getPropertyValue(name).replace(/\s+/g, " ")]));
}
