import { createLowlight } from "lowlight";
import { serve } from "./Background";
import { ALIASES, EMBEDDED, GRAMMARS } from "./grammars";
import { piecesOf } from "./pieces";

export interface HighlightRequest {
  code: string;
  language: string;
}

/** Some text, and the classes of the spans around it, from the outside in. */
export type Run = [text: string, ...classes: string[]];

export interface ColouredPiece {
  text: string;
  /** `Run[]` as JSON, so that the page can tell at once that it has not changed. */
  runs: string;
}

const lowlight = createLowlight();

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

// Nothing for a language that has no grammar here.
serve(async ({ code, language }: HighlightRequest): Promise<ColouredPiece[]> => {
  const asked = language.toLowerCase();
  const name = Object.hasOwn(ALIASES, asked) ? ALIASES[asked] : asked;
  if (name === undefined || !Object.hasOwn(GRAMMARS, name)) return [];
  await Promise.all([name, ...(EMBEDDED[name] ?? [])].map(register));
  const runs = flatten(lowlight.highlight(name, code).children, []).reverse();
  return piecesOf(code).map((text) => ({ text, runs: JSON.stringify(take(runs, text.length)) }));
});

async function register(name: string): Promise<void> {
  const grammar = await GRAMMARS[name]?.();
  if (grammar && !lowlight.listLanguages().includes(name)) lowlight.register(name, grammar.default);
}

function flatten(nodes: Nodes, outer: string[]): Run[] {
  return nodes.flatMap((node): Run[] => {
    if (node.type !== "element") return node.type === "text" ? [[node.value, ...outer]] : [];
    const { className } = node.properties;
    return flatten(node.children, Array.isArray(className) ? [...outer, className.join(" ")] : outer);
  });
}

/** Takes the next `length` characters off a stack of runs. */
function take(stack: Run[], length: number): Run[] {
  const taken: Run[] = [];
  for (let left = length; left > 0 && stack.length > 0;) {
    const [text, ...classes] = stack.pop() as Run;
    taken.push([text.slice(0, left), ...classes]);
    if (text.length > left) stack.push([text.slice(left), ...classes]);
    left -= text.length;
  }
  return taken;
}
