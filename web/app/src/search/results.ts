import type { SearchHit, SnippetPiece, ThreadSummary } from "@sidelight/client";
import { Archive, Bot, MessageSquare, Pin, UserRound } from "lucide-react";
import { formatDay } from "../format";
import type { Entry, EntryGroup } from "../palette/entries";
import { navigate, pathOf } from "../router";
import { titleOf } from "../thread/threads";

export function threadEntry(thread: ThreadSummary, now: number): Entry {
  return {
    id: `thread:${thread.id}`,
    label: titleOf(thread),
    icon: thread.archived ? Archive : thread.pinned ? Pin : MessageSquare,
    detail: thread.status === "waiting" ? "Needs you" : dated(thread, thread.updatedAt, now),
    run: () => navigate(pathOf(thread)),
  };
}

export function titleEntries(pages: SearchHit[][], now: number): Entry[] {
  return (pages[0] ?? [])
    .filter(({ messageId }) => messageId === undefined)
    .map(({ thread, snippet }) => ({ ...threadEntry(thread, now), pieces: snippet }));
}

/** Messages under their thread. A later page only adds to the end, so nothing moves under the reader. */
export function messageGroups(pages: SearchHit[][], now: number): EntryGroup[] {
  const groups: (EntryGroup & { threadId: string })[] = [];
  for (const hits of pages) {
    const firstOpen = Math.max(0, groups.length - 1);
    for (const { thread, messageId, role, at, snippet } of hits) {
      if (messageId === undefined) continue;
      const entry: Entry = {
        id: `message:${thread.id}:${messageId}`,
        label: snippet.map(({ text }) => text).join(""),
        pieces: role === "user" ? snippet : snippet.map(withoutMarkdown),
        icon: role === "user" ? UserRound : Bot,
        iconLabel: role === "user" ? "You" : "Agent",
        run: () => navigate(`${pathOf(thread)}#${messageId}`),
      };
      const group = groups.slice(firstOpen).find(({ threadId }) => threadId === thread.id);
      if (group) group.entries.push(entry);
      else {
        const heading = { title: titleOf(thread), detail: dated(thread, at, now) };
        groups.push({ id: entry.id, threadId: thread.id, ...heading, quotes: true, entries: [entry] });
      }
    }
  }
  return groups;
}

/** A passage is cut anywhere and cannot be parsed, so only the marks that are seldom anything else go. */
function withoutMarkdown(piece: SnippetPiece): SnippetPiece {
  return { ...piece, text: piece.text.replace(/\*\*|`+|(?<!\S)#{2,6} /g, "") };
}

function dated(thread: ThreadSummary, at: number, now: number): string {
  return `${thread.archived ? "Archived · " : ""}${formatDay(at, now)}`;
}
