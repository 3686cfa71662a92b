import type { MarkedToken, Token } from "marked";
import { inlineMath, isOpenMath } from "./mathSyntax";

/** A last line that is so far only the start of a marker: a rule, a list item, a heading, a fence or a task. */
const BARE_MARKER = /(^|\n)[ \t>]*(?:[-*_=+`~ ]*|#{1,6} *|\d{1,9}[.)]? *|(?:[-*+]|\d+[.)]) +\[[ xX]?\]? *)$/;
/** A table's head and the start of the line under it, which would show as a paragraph of pipes. */
const TABLE_HEAD = /(^|\n)[ \t>]*\|[^\n]*(\n[ \t>|:-]*)?$/;
/** A formula on lines of its own that has not been closed. Its lines could pass for a list or a heading. */
const OPEN_FORMULA = /(^|\n)[ \t>]*(?:\$\$ *\n(?:(?!\$\$|\n\n).)*|\\\[ *\n(?:(?!\\\]|\n\n).)*)$/s;
const OPEN_ROW = /\n[ \t>]*\|? *$/;
const INLINE_MARKUP = /\\.?|\$+|`+|\*+|_+|~~?|!?\[|\](?:\((?:[^()\n]|\([^()\n]*\))*(?:\)|(?:\([^()\n]*)?$))?/gs;
/** Inline markup cannot reach across these. */
const INLINE_BOUNDARY = /\n[ \t>]*(?:\n|[-*+] |\d+[.)] |#{1,6} |\|)/g;
/** More than this is not formatting, and closing it all would nest without end. */
const MAX_OPEN = 8;
const WORD = /[\p{L}\p{N}]/u;

/** Closes, or holds back, the markup left open at the end of a text that is still being written. */
export function mend(source: string, tokens: MarkedToken[]): string {
  const leaf = lastLeaf(tokens);
  if (leaf?.type === "code") return mendCode(source, leaf.raw);

  if ((leaf?.type as string) === "math") return source;
  const formula = OPEN_FORMULA.exec(source);
  // After an odd number of them, `$$` closes.
  if (formula && source.slice(0, formula.index).split("$$").length % 2 === 1) return source.slice(0, formula.index);

  const withoutPipes = leaf?.type === "table" ? source.replace(OPEN_ROW, "\n") : source.replace(TABLE_HEAD, "$1");
  const text = withoutPipes.replace(BARE_MARKER, "$1");
  if (text.endsWith("\n")) return text;

  let start = [...text.matchAll(INLINE_BOUNDARY)].at(-1)?.index ?? 0;
  if (leaf?.type === "table") start = text.lastIndexOf("|") + 1;
  else if (leaf?.type === "heading" || leaf?.type === "paragraph")
    start = Math.max(start, source.lastIndexOf(leaf.raw));
  return text.slice(0, start) + closeInline(text.slice(start));
}

function lastLeaf(tokens: Token[]): MarkedToken | undefined {
  const last = tokens.findLast(({ type }) => type !== "space") as MarkedToken | undefined;
  if (last?.type === "blockquote") return lastLeaf(last.tokens);
  return last?.type === "list" ? lastLeaf(last.items.at(-1)?.tokens ?? []) : last;
}

/** Holds back an opening fence until its language is whole, and a closing fence until it is. */
function mendCode(source: string, raw: string): string {
  const fence = /^ *(`{3,}|~{3,})/.exec(raw)?.[1];
  const lineStart = source.lastIndexOf("\n") + 1;
  const lastLine = source.slice(lineStart).replace(/^[ \t>]*/, "");
  if (fence === undefined || lastLine === "") return source;
  const isOpening = !raw.includes("\n");
  const isClosing = lastLine.length < fence.length && fence.startsWith(lastLine);
  return isOpening || isClosing ? source.slice(0, lineStart) : source;
}

function closeInline(text: string): string {
  const open: { marker: string; at: number }[] = [];
  const close = (body: string): string => {
    let closed = body.trimEnd();
    for (const { marker, at } of open.toReversed()) {
      const isEmpty = closed.length <= at + marker.length;
      if (isEmpty) closed = closed.slice(0, at).trimEnd();
      else if (!marker.endsWith("[")) closed += marker;
      // After a word it is an index, as in `items[0`.
      else if (!WORD.test(closed[at - 1] ?? "")) closed = closed.slice(0, at) + closed.slice(at + marker.length);
    }
    return open.length > 0 ? closed : body;
  };

  let formulaEnd = 0;
  for (const { 0: marker, index: at } of text.matchAll(INLINE_MARKUP)) {
    if (at < formulaEnd) continue;
    if (open.length > MAX_OPEN) return text;
    const end = at + marker.length;
    const atEnd = end === text.length;
    const innermost = open.at(-1);

    if (innermost?.marker.startsWith("`")) {
      if (marker === innermost.marker) open.pop();
      else if (atEnd && marker.startsWith("`")) return close(text.slice(0, at));
    } else if (/^(\$|\\[([])/.test(marker)) {
      const formula = inlineMath(text.slice(at), text.slice(0, at));
      if (formula) formulaEnd = at + formula.raw.length;
      else if (isOpenMath(text.slice(at))) return close(text.slice(0, at));
    } else if (marker.startsWith("\\") || marker === "~") {
      if (marker.length === 1 && atEnd) return close(text.slice(0, at));
    } else if (marker.startsWith("`") || marker.endsWith("[")) {
      open.push({ marker, at });
    } else if (marker.startsWith("]")) {
      // An address may follow.
      if (marker === "]" && atEnd && innermost && !WORD.test(text[innermost.at - 1] ?? ""))
        return close(text.slice(0, at));
      const index = open.findLastIndex((opener) => opener.marker.endsWith("["));
      const [label] = index < 0 ? [] : open.splice(index);
      // Half an address would be a wrong link, so the label stands alone until it is whole.
      if (label && atEnd && marker.length > 1 && !isBalanced(marker)) {
        return close(text.slice(0, label.at) + text.slice(label.at + label.marker.length, at));
      }
    } else {
      const [before = " ", after = " "] = [text[at - 1], text[end]];
      let rest = marker;
      while (/\S/.test(before) && rest !== "" && open.at(-1)?.marker[0] === marker[0]) {
        if (marker[0] === "_" && WORD.test(after)) break;
        const opener = open.pop() as (typeof open)[number];
        if (opener.marker.length > rest.length) open.push({ ...opener, marker: opener.marker.slice(rest.length) });
        rest = rest.slice(opener.marker.length);
      }
      if (rest !== marker) continue;
      if (atEnd) return close(text.slice(0, at));
      // `2*3` and `snake_case` open nothing.
      if (/\S/.test(after) && (!WORD.test(before) || marker === "**")) open.push({ marker, at });
    }
  }
  return close(text);
}

function isBalanced(text: string): boolean {
  return text.split("(").length === text.split(")").length;
}
