import { Lexer, type Links, type MarkedOptions, type MarkedToken, Tokenizer, type Tokens } from "marked";
import { blockMath, blockMathStart, inlineMath, type MathToken } from "./mathSyntax";

export type ChatToken = MarkedToken | MathToken;

const MATHS: MarkedOptions["extensions"] = {
  renderers: {},
  childTokens: {},
  block: [blockMath],
  startBlock: [blockMathStart],
  inline: [(source, earlier) => inlineMath(source, earlier.at(-1)?.raw ?? "")],
  startInline: [(source) => source.indexOf("$")],
};

/** GitHub's Markdown, less what misfires in a chat. */
class ChatTokenizer extends Tokenizer {
  /** HTML is shown as the text that it is. */
  override html(): undefined {
    return undefined;
  }

  /** But for `<br>`, which is the only way to break a line in a table's cell. */
  override tag(source: string): Tokens.Tag | undefined {
    return /^<br\s*\/?>/i.test(source) ? super.tag(source) : undefined;
  }

  /** A line of `=` inside a formula underlines nothing. */
  override lheading(source: string): Tokens.Heading | undefined {
    const heading = super.lheading(source);
    return heading && (blockMathStart(source) ?? Infinity) < heading.raw.length ? undefined : heading;
  }

  /** One tilde means "about", as in `~5 to ~10`. */
  override del(...args: Parameters<Tokenizer["del"]>): Tokens.Del | undefined {
    return args[0].startsWith("~~") ? super.del(...args) : undefined;
  }
}

export interface Lexed {
  tokens: MarkedToken[];
  /** The link definitions that it was given, and those that it found. */
  links: Links;
}

export function lex(source: string, links: Links = {}): Lexed {
  const lexer = new Lexer({ gfm: true, breaks: true, tokenizer: new ChatTokenizer(), extensions: MATHS });
  Object.assign(lexer.tokens.links, links);
  try {
    const tokens = lexer.lex(source);
    return { tokens: [...tokens] as MarkedToken[], links: tokens.links };
  } catch {
    // Nesting deep enough overflows the stack.
    return { tokens: [{ type: "code", raw: source, text: source }], links };
  }
}
