import { isRecord, type Params } from "@sidelight/frames/rpc";

const OPEN_ESCAPE = /^\\(u[\da-f]{0,3})?$/i;

/** The object that the beginning of a JSON text holds so far. A string is cut short; a half-written key or number is left out. */
export function parsePartial(text: string): Params | undefined {
  try {
    const value: unknown = JSON.parse(closeOff(text));
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function closeOff(text: string): string {
  const closers: string[] = [];
  /** Where the last whole value, or the last bracket, ends. */
  let sound = 0;
  let isValue = true;
  let rest = "";

  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      let escapeAt = at;
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") escapeAt = at++;
      if (!isValue) continue;
      if (at < text.length) sound = at + 1;
      else [sound, rest] = [OPEN_ESCAPE.test(text.slice(escapeAt)) ? escapeAt : text.length, '"'];
    } else if (char === "{" || char === "[") {
      closers.push(char === "{" ? "}" : "]");
      [sound, isValue] = [at + 1, char === "["];
    } else if (char === "}" || char === "]") {
      closers.pop();
      sound = at + 1;
    } else if (char === ",") [sound, isValue] = [at, closers.at(-1) === "]"];
    else if (char === ":") isValue = true;
  }
  return text.slice(0, sound) + rest + closers.reverse().join("");
}
