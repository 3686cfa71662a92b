import type { Links, MarkedToken } from "marked";
import { lex, type Lexed } from "./lexer";
import { mend } from "./mend";

/** Enough of a line to tell that it does not continue the list, quote or code above it. */
const DECIDED = /^.*\n|^.{16}/;
/** Models sometimes pad a table without end, and the lexer's time grows with the square of such a run. */
const RUNAWAY_SPACES = /( {200}) +/g;

/**
 * Parses a text that grows. Blocks that nothing later can change are kept, as the same objects, so that they are
 * neither parsed nor drawn again.
 */
export class BlockParser {
  readonly #lex: (source: string, links?: Links) => Lexed;
  #settled: MarkedToken[] = [];
  #settledText = "";
  /** The definitions in the settled blocks. */
  #links: Links = {};
  /** All the definitions that the settled blocks were parsed with. */
  #linksInUse = "{}";

  constructor(lexer = lex) {
    this.#lex = lexer;
  }

  /** With `streaming`, markup that is still open at the end is closed or held back. */
  parse(text: string, streaming: boolean): MarkedToken[] {
    const source = text.replace(/\r\n?/g, "\n").replace(RUNAWAY_SPACES, "$1");
    if (!source.startsWith(this.#settledText)) this.#forget();

    let tail = source.slice(this.#settledText.length);
    let { tokens, links } = this.#lex(tail, this.#links);
    if (JSON.stringify(links) !== this.#linksInUse && this.#settled.length > 0) {
      // A definition can turn any earlier text into a link.
      this.#forget();
      tail = source;
      ({ tokens, links } = this.#lex(source));
    }
    this.#linksInUse = JSON.stringify(links);

    const open = openBlocks(tokens, tail);
    const closed = tokens.slice(0, tokens.length - open.tokens.length);
    for (const token of closed) {
      if (token.type === "def") this.#links[token.tag] = { href: token.href, title: token.title };
      else if (token.type !== "space") this.#settled.push(token);
    }
    this.#settledText = source.slice(0, source.length - open.text.length);

    const mended = streaming ? mend(open.text, open.tokens) : open.text;
    const last = mended === open.text ? open.tokens : this.#lex(mended, links).tokens;
    return [...this.#settled, ...last.filter(({ type }) => type !== "space" && type !== "def")];
  }

  #forget(): void {
    this.#settled = [];
    this.#settledText = "";
    this.#links = {};
  }
}

/** The blocks at the end that more text may yet change, and their source. */
function openBlocks(tokens: MarkedToken[], source: string): { tokens: MarkedToken[]; text: string } {
  let text = "";
  for (let index = tokens.length - 1; index > 0; index--) {
    const token = tokens[index] as MarkedToken;
    text = token.raw + text;
    // The lexer does not always keep the source as it was.
    if (!source.endsWith(text)) break;
    const before = source.slice(0, source.length - text.length);
    const isDecided = token.type !== "space" && DECIDED.test(text) && /\S/.test(text.slice(0, 4));
    if (isDecided && before.endsWith("\n\n")) return { tokens: tokens.slice(index), text };
  }
  return { tokens, text: source };
}
