const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const STRING_END = /["\\]/g;
const NUMBER_START = /[\d-]/;
const NUMBER_PART = /[\d.e+-]/i;

/**
 * Reads a JSON object as it is written, and hands on the text of its top-level strings and numbers, piece by piece.
 * Each character is looked at once. It does not validate: the server judges the whole.
 */
export class ArgumentDecoder {
  readonly #onText: (key: string, piece: string) => void;
  #depth = 0;
  #inString = false;
  #inNumber = false;
  /** True from a top-level key's colon to the next comma. */
  #inValue = false;
  #key = "";
  /** An escape sequence, from its backslash, that the last chunk cut short. */
  #escape = "";

  constructor(onText: (key: string, piece: string) => void) {
    this.#onText = onText;
  }

  push(chunk: string): void {
    for (let at = 0; at < chunk.length;) {
      if (this.#escape !== "") this.#continueEscape(chunk.charAt(at++));
      else if (this.#inString) at = this.#continueString(chunk, at);
      else this.#structure(chunk.charAt(at++));
    }
  }

  #structure(char: string): void {
    this.#inNumber = (this.#inNumber ? NUMBER_PART : NUMBER_START).test(char);
    if (char === '"') this.#inString = true;
    else if (char === "{" || char === "[") this.#depth++;
    else if (char === "}" || char === "]") this.#depth--;
    else if (this.#depth !== 1) return;
    else if (char === ":") this.#inValue = true;
    else if (char === ",") [this.#inValue, this.#key] = [false, ""];
    else if (this.#inValue && this.#inNumber) this.#emit(char);
  }

  #continueString(chunk: string, from: number): number {
    STRING_END.lastIndex = from;
    const end = STRING_END.exec(chunk)?.index ?? chunk.length;
    this.#emit(chunk.slice(from, end));
    if (chunk[end] === '"') this.#inString = false;
    else if (chunk[end] === "\\") this.#escape = "\\";
    return end + 1;
  }

  #continueEscape(char: string): void {
    const escape = this.#escape + char;
    const isUnicode = escape[1] === "u";
    this.#escape = isUnicode && escape.length < 6 ? escape : "";
    if (this.#escape !== "") return;
    this.#emit(isUnicode ? String.fromCharCode(parseInt(escape.slice(2), 16)) : (ESCAPES[char] ?? char));
  }

  #emit(piece: string): void {
    if (this.#depth !== 1 || piece === "") return;
    if (this.#inValue) this.#onText(this.#key, piece);
    else this.#key += piece;
  }
}
