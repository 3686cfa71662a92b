import type { SearchHit, SearchResults } from "@sidelight/client";
import { useEffect, useState } from "react";
import { api, describeError } from "../api";

const TYPING_PAUSE_MS = 100;
const PAGE_HITS = 30;

export interface Search {
  /** The last query's stay until the next one's arrive, so that the list does not flicker. */
  pages: SearchHit[][];
  /** False while `pages` are those of an earlier query. */
  current: boolean;
  busy: boolean;
  problem: string | undefined;
  hasMore: boolean;
  /** Fetches the next page, or the one that failed. */
  more: () => void;
}

interface Found {
  query: string;
  pages: SearchResults[];
  problem?: string;
}

export function useSearch(query: string): Search {
  const [found, setFound] = useState<Found>({ query: "", pages: [] });
  const [wanted, setWanted] = useState({ query, pages: 1 });
  if (wanted.query !== query) {
    setWanted({ query, pages: 1 });
    if (query === "") setFound({ query, pages: [] });
  }

  const current = found.query === query;
  const problem = current ? found.problem : undefined;
  const cursor = current ? found.pages.at(-1)?.nextCursor : undefined;
  const busy = query !== "" && problem === undefined && (!current || found.pages.length < wanted.pages);

  useEffect(() => {
    if (!busy) return;
    let live = true;
    const earlier = (known: Found): SearchResults[] => (cursor === undefined ? [] : known.pages);
    const fetchPage = (): void =>
      void api.search({ q: query, cursor, limit: PAGE_HITS }).then(
        (page) => live && setFound((known) => ({ query, pages: [...earlier(known), page] })),
        (error) => live && setFound((known) => ({ query, pages: earlier(known), problem: describeError(error) })),
      );
    const timer = setTimeout(fetchPage, cursor === undefined ? TYPING_PAUSE_MS : 0);
    return () => {
      live = false;
      clearTimeout(timer);
    };
  }, [busy, query, cursor]);

  function more(): void {
    if (busy || (cursor === undefined && problem === undefined)) return;
    setFound({ query, pages: found.pages });
    setWanted({ query, pages: found.pages.length + 1 });
  }

  return { pages: found.pages.map(({ hits }) => hits), current, busy, problem, hasMore: cursor !== undefined, more };
}
