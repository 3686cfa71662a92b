import { textOf } from "./cardText.ts";
import type { Excerpt } from "./excerpt.ts";
import type { Key } from "./key.ts";
import { elementOf } from "./refs.ts";
import { copyMasker, PLAIN_ATTRIBUTES, secretOf } from "./secrets.ts";
import { HIDDEN, maskAddress } from "./secretWords.ts";
import { NEVER_READ } from "./sight.ts";
import { childNodesOf, FRAMES, is, MAX_DEPTH, MAX_NODES, shadowOf, tagOf } from "./tree.ts";
import { brief } from "./words.ts";

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const CODE = /^(style|on.*|nonce|srcdoc)$/;
/** Pages copy a secret into attributes of their own, so a secret field keeps only these. */
const HARMLESS = /^(type|name|id|class|autocomplete|placeholder|aria-label|required|disabled|readonly|maxlength)$/;

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function holdsSecret(element: Element): boolean {
  return secretOf(element) !== undefined || is(element, "input[type=hidden],meta[name*=csrf i],meta[name*=token i]");
}

function startTag(element: Element, isSecret: boolean, maskCopies: (text: string) => string): string {
  const attributes = element.getAttributeNames().flatMap((name) => {
    const value = element.getAttribute(name) ?? "";
    if (isSecret && /^(value|content)$/.test(name)) return ` ${name}="${HIDDEN}"`;
    if (CODE.test(name) || /^\s*javascript:/i.test(value) || (isSecret && !HARMLESS.test(name))) return [];
    const masked = PLAIN_ATTRIBUTES.test(name) ? value : maskCopies(maskAddress(value));
    const shown = escape(brief(masked, value.startsWith("data:") ? 40 : 1000)).replaceAll('"', "&quot;");
    return shown ? ` ${name}="${shown}"` : ` ${name}`;
  });
  return `<${tagOf(element)}${attributes.join("")}>`;
}

/** The element's HTML. Its shadow roots are written as declarative ones. */
export function markup(key: Key, length: number): Excerpt {
  const chunks: string[] = [];
  let nodesLeft = MAX_NODES;
  const maskCopies = copyMasker();

  const write = (chunk: string): void => {
    length -= chunk.length;
    chunks.push(chunk);
  };
  const visit = (node: Node, depth: number): void => {
    if (node instanceof Text) {
      return write(escape(textOf(node).replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))));
    }
    if (!(node instanceof Element) || NEVER_READ.test(tagOf(node)) || depth > MAX_DEPTH) return;
    const isSecret = holdsSecret(node);
    write(startTag(node, isSecret, maskCopies));
    if (VOID.test(tagOf(node))) return;
    const shadow = shadowOf(node);
    if (shadow) {
      write(`<template shadowrootmode="${shadow.mode}">`);
      visitChildren(shadow, depth);
      write("</template>");
    }
    if (isSecret) write(HIDDEN);
    else if (!is(node, FRAMES)) visitChildren(node, depth);
    write(`</${tagOf(node)}>`);
  };
  const visitChildren = (parent: Node, depth: number): void => {
    for (const child of childNodesOf(parent)) {
      if (length <= 0 || --nodesLeft < 0) return;
      visit(child, depth + 1);
    }
  };

  visit(elementOf(key), 0);
  return { pieces: [chunks.join("")], ending: length <= 0 ? "enough" : nodesLeft < 0 ? "tooLarge" : "whole" };
}
