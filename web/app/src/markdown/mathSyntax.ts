export interface MathToken {
  type: "math";
  raw: string;
  /** TeX, without its delimiters. */
  text: string;
  display: boolean;
}

/** As in TeX, a formula holds no blank line, so an unclosed one cannot swallow the paragraphs after it. */
const BLOCK = /^ {0,3}(?:\$\$(?!\$)((?:(?!\$\$|\n\s*\n).)+)\$\$|\\\[((?:(?!\\\]|\n\s*\n).)+)\\\]) *(?:\n|$)/s;
const BLOCK_OPENER = /\n {0,3}(?:\$\$|\\\[)/g;
const PARENTHESES = /^\\\(((?:[^\\`]|\\[^()])+)\\\)/;
const BRACKETS = /^\\\[((?:[^\\`]|\\[^\]])+)\\\]/;
const TWO_DOLLARS = /^\$\$((?:[^\\$`]|\\.)+)\$\$(?![$\d])/s;
/** What follows a closing dollar tells it from the next price or shell variable. `$n$th` is maths. */
const ONE_DOLLAR = /^\$((?:[^\\$`\n]|\\.)+)\$(?=(?:th|s)\b|[^\w${(]|$)/;

const TEX = /\\[a-zA-Z]|\^|_[{\w]/;
const OPERATOR = /[\\^_=+<>{]/;
/** A piece of a sentence, such as what lies between the signs in `($) and cost ($)`. */
const RAGGED = /^[\s),;:/*–—]|[\s([,/~–—]$|[^^_]-$/;
const WORDS =
  /[\p{L}\d,.;)*] +\p{L}{3}|^\d(?:[^=+]*[\p{L}\d,.;)*])? +\p{L}{2}|[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}]/u;

/** A formula that has its lines to itself, at the start of `source`. */
export function blockMath(source: string): MathToken | undefined {
  const [raw, dollars, brackets] = BLOCK.exec(source) ?? [];
  const text = dollars ?? brackets;
  if (raw === undefined || !text?.trim() || !(text.includes("\n") || isDisplayed(text))) return undefined;
  return { type: "math", raw, text: text.trim(), display: true };
}

/** Where such a formula breaks into the paragraph that `source` begins with. */
export function blockMathStart(source: string): number | undefined {
  const end = source.indexOf("\n\n");
  for (const { index } of source.slice(0, end < 0 ? undefined : end).matchAll(BLOCK_OPENER))
    if (blockMath(source.slice(index + 1))) return index + 1;
  return undefined;
}

/** A formula at the start of `source`. `before` is the text that leads up to it. */
export function inlineMath(source: string, before: string): MathToken | undefined {
  const token = (pattern: RegExp, display: boolean, isMath: (text: string) => boolean): MathToken | undefined => {
    const [raw, text] = pattern.exec(source) ?? [];
    return raw && text?.trim() && isMath(text) ? { type: "math", raw, text: text.trim(), display } : undefined;
  };
  // Markdown writes a plain bracket in the same way, as in `\[1\]`.
  if (source.startsWith("\\")) return token(PARENTHESES, false, () => true) ?? token(BRACKETS, true, hasOperator);
  if (!source.startsWith("$") || before.endsWith("$")) return undefined;
  if (source.startsWith("$$")) return token(TWO_DOLLARS, true, isDisplayed);
  // `US$5`.
  return /[A-Z\d]/.test(before.slice(-1)) ? undefined : token(ONE_DOLLAR, false, isBetweenDollars);
}

function hasOperator(text: string): boolean {
  return OPERATOR.test(text);
}

/** Not the words between two price ratings, as in `$$ or $$`. */
function isDisplayed(text: string): boolean {
  return hasOperator(text) || !/(^|\s)\p{L}{2,}(\s|$)|^\W+$/u.test(text);
}

function isBetweenDollars(text: string): boolean {
  if (text.startsWith(" ") && text.endsWith(" ")) return TEX.test(text);
  if (text !== text.trim()) return false;
  return /\\[a-zA-Z]/.test(text) || !(RAGGED.test(text) || WORDS.test(text));
}

/** Whether the end of a growing text, from a delimiter on, is likely to become a formula. A price is not held back. */
export function isOpenMath(rest: string): boolean {
  if (/^\\[([]/.test(rest)) return !/\\[)\]]/.test(rest);
  if (rest.startsWith("$$"))
    return !rest.includes("$", 2) ? rest === "$$" || isDisplayed(`${rest.slice(2)}0`) : /^\$\$[^$]+\$$/.test(rest);
  const text = rest.slice(1);
  return !/^\s|[$\n]/.test(text) && (TEX.test(text) || !/^\d/.test(text)) && (text.includes("\\") || !WORDS.test(text));
}
