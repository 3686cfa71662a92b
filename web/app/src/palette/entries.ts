import type { SnippetPiece } from "@sidelight/client";
import type { LucideIcon } from "lucide-react";

/** One row of the palette. It has either `run` or `choices`. */
export interface Entry {
  id: string;
  label: string;
  /** The label, with the words that were searched for marked. */
  pieces?: SnippetPiece[];
  icon: LucideIcon;
  /** Names the icon, where it says something that the label does not. */
  iconLabel?: string;
  detail?: string;
  /** Other words that find it. */
  aliases?: string;
  keys?: string[];
  inUse?: boolean;
  /** Listed only when it is searched for. */
  rare?: boolean;
  /** It was found for an earlier query, so Enter waits for what replaces it. */
  stale?: boolean;
  run?: () => void;
  choices?: Entry[];
}

export interface EntryGroup {
  id: string;
  title: string;
  detail?: string;
  /** Its entries are passages of a thread. */
  quotes?: boolean;
  entries: Entry[];
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

function wordsOf(text: string): string[] {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(WORD) ?? [];
}

/** The entries in which every word of the query starts a word, as the server searches. Labels come before aliases. */
export function findEntries(entries: Entry[], query: string): Entry[] {
  const wanted = wordsOf(query);
  if (wanted.length === 0) return query === "" ? entries : [];
  const hasAll = (text: string): boolean => {
    const words = wordsOf(text);
    return wanted.every((start) => words.some((word) => word.startsWith(start)));
  };
  return entries
    .filter(({ label, aliases = "" }) => hasAll(`${label} ${aliases}`))
    .sort((left, right) => Number(hasAll(right.label)) - Number(hasAll(left.label)))
    .map((entry) => ({ ...entry, pieces: marked(entry.label, wanted) }));
}

function marked(label: string, wanted: string[]): SnippetPiece[] {
  return label.split(RegExp(`(${WORD.source})`, "u")).map((text) => {
    const [word = ""] = wordsOf(text);
    return { text, isHit: wanted.some((start) => word.startsWith(start)) };
  });
}

/** With each entry's choices after it, so that "dark" finds the theme in one step. */
export function withChoices(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [
    entry,
    ...(entry.choices ?? []).map((choice) => ({
      ...choice,
      label: `${entry.label.replace("…", "")}: ${choice.label}`,
    })),
  ]);
}
