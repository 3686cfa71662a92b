import { StepError } from "./error.ts";

export interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

const KEY_CODES = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Space: 32, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const ALIASES = new Map(Object.entries({ return: "enter", esc: "escape", del: "delete", " ": "space" }));
const MODIFIERS = new Map<string, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">([
  ["alt", "altKey"],
  ["option", "altKey"],
  ["control", "ctrlKey"],
  ["ctrl", "ctrlKey"],
  ["meta", "metaKey"],
  ["cmd", "metaKey"],
  ["command", "metaKey"],
  ["shift", "shiftKey"],
]);

function unknown(): StepError {
  return new StepError(
    "A key is one character or a name such as Enter, Tab, Escape or ArrowDown, after any of Control+, Shift+, Alt+ " +
      "and Meta+. To type text, use fill_field.",
  );
}

function baseKey(name: string): Pick<Keystroke, "key" | "code" | "keyCode" | "text"> {
  const wanted = ALIASES.get(name.toLowerCase()) ?? name.toLowerCase();
  const named = Object.entries(KEY_CODES).find(([code]) => [wanted, `arrow${wanted}`].includes(code.toLowerCase()));
  if (named) {
    const [code, keyCode] = named;
    if (code === "Space") return { key: " ", code, keyCode, text: " " };
    return { key: code, code, keyCode, text: code === "Enter" ? "\r" : "" };
  }
  // A line break would be Enter by another name.
  if (!/^[^\p{C}\p{Z}]$/u.test(name)) throw unknown();
  const code = /^[a-z]$/i.test(name) ? `Key${name.toUpperCase()}` : /^\d$/.test(name) ? `Digit${name}` : "";
  return { key: name, code, keyCode: code ? name.toUpperCase().charCodeAt(0) : 0, text: name };
}

/** Reads a name such as `Enter` or `Control+a`. */
export function parseKey(written: string): Keystroke {
  const names = written.split(/\+(?!$)/);
  const stroke = { ...baseKey(names.pop() ?? ""), altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
  for (const name of names) {
    const modifier = MODIFIERS.get(name.toLowerCase());
    if (!modifier) throw unknown();
    stroke[modifier] = true;
  }
  const isCommand = stroke.ctrlKey || stroke.metaKey;
  if ((isCommand && stroke.code === "KeyV") || (stroke.shiftKey && stroke.code === "Insert")) {
    throw new StepError("Pasting is refused, because the clipboard is not granted. Use fill_field.");
  }
  if (stroke.shiftKey && stroke.code.startsWith("Key")) stroke.key = stroke.text = stroke.key.toUpperCase();
  if (isCommand || stroke.altKey) stroke.text = "";
  return stroke;
}
