import { type HTMLAttributes, type KeyboardEvent, useEffect, useId, useState } from "react";

export interface Listbox<Item> {
  id: string;
  active: Item | undefined;
  /** For `aria-activedescendant`. */
  activeId: string | undefined;
  /** True if the key was an arrow, which has then been used. */
  move: (event: KeyboardEvent) => boolean;
  option: (item: Item) => Pick<HTMLAttributes<Element>, "id" | "role" | "aria-selected" | "onPointerMove">;
}

/** The active option of a list that is steered from a text box. A new query makes the first one active again. */
export function useListbox<Item>(items: Item[], keyOf: (item: Item) => string, query: string): Listbox<Item> {
  const id = useId();
  const [choice, setChoice] = useState<{ query: string; key?: string }>({ query });
  if (choice.query !== query && choice.key !== undefined) setChoice({ query });

  const active = items.find((item) => keyOf(item) === choice.key) ?? items[0];
  const idOf = (item: Item): string => `${id}-${encodeURIComponent(keyOf(item))}`;
  const activeId = active && idOf(active);
  const activate = (item: Item | undefined): void => setChoice({ query, key: item && keyOf(item) });

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  return {
    id,
    active,
    activeId,
    move(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !active) return false;
      event.preventDefault();
      activate(items.at((items.indexOf(active) + step) % items.length));
      return true;
    },
    option: (item) => ({
      id: idOf(item),
      role: "option",
      "aria-selected": item === active,
      onPointerMove: (event) => event.pointerType === "mouse" && item !== active && activate(item),
    }),
  };
}
