import { createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { ALIASES, EMBEDDED, GRAMMARS } from "./grammars";

export type Highlighter = (code: string) => ReactNode;

const lowlight = createLowlight();

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

/** Nothing for a language that has no grammar here. */
export async function loadHighlighter(language: string): Promise<Highlighter | undefined> {
  const asked = language.toLowerCase();
  const name = Object.hasOwn(ALIASES, asked) ? ALIASES[asked] : asked;
  if (name === undefined || !Object.hasOwn(GRAMMARS, name)) return undefined;
  await Promise.all([name, ...(EMBEDDED[name] ?? [])].map(register));
  return (code) => toReact(lowlight.highlight(name, code).children);
}

async function register(name: string): Promise<void> {
  const grammar = await GRAMMARS[name]?.();
  if (grammar && !lowlight.listLanguages().includes(name)) lowlight.register(name, grammar.default);
}

function toReact(nodes: Nodes): ReactNode {
  return nodes.map((node, index) => {
    if (node.type !== "element") return node.type === "text" ? node.value : null;
    const { className } = node.properties;
    return (
      <span key={index} className={Array.isArray(className) ? className.join(" ") : undefined}>
        {toReact(node.children)}
      </span>
    );
  });
}
