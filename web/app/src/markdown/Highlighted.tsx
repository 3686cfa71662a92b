import { nextFrame } from "@sidelight/client";
import { Fragment, memo, type ReactNode, useEffect, useState } from "react";
import { Background } from "./Background";
import "./highlight.css";
import type { ColouredPiece, HighlightRequest, Run } from "./highlightWorker";
import { piecesOf } from "./pieces";

/** Longer code stays plain: drawing its colours would hold up the page. */
const MAX_CHARS = 60_000;
/** Growing code is highlighted again less often as it gets longer, to spare a phone's battery. */
const CHARS_PER_MS = 100;
const LIMIT_MS = 20_000;

const highlighter = new Background<HighlightRequest, ColouredPiece[]>(
  () => new Worker(new URL("./highlightWorker.ts", import.meta.url), { type: "module" }),
  LIMIT_MS,
);

/** Code, plain at once and coloured when a worker has read it. */
export function Highlighted({ code, language }: { code: string; language?: string }): ReactNode {
  const coloured = useColours(code, language);
  // One more piece in each frame, because colouring a long file at once would hold up the page.
  const [reach, setReach] = useState(1);
  const hasMore = reach < coloured.length;
  useEffect(() => {
    if (hasMore) nextFrame(() => setReach(reach + 1));
  }, [hasMore, reach]);

  return (
    <code>
      {piecesOf(code).map((text, index) => {
        const known = index < reach ? coloured[index] : undefined;
        const fits = known !== undefined && text.startsWith(known.text);
        return <Piece key={index} runs={fits ? known.runs : "[]"} rest={text.slice(fits ? known.text.length : 0)} />;
      })}
    </code>
  );
}

const Piece = memo(function Piece({ runs, rest }: { runs: string; rest: string }) {
  return (
    <span className="code-piece">
      {(JSON.parse(runs) as Run[]).map(([text, ...classes], index) => (
        <Fragment key={index}>
          {classes.reduceRight<ReactNode>(
            (inner, className) => (
              <span className={className}>{inner}</span>
            ),
            text,
          )}
        </Fragment>
      ))}
      {rest}
    </span>
  );
});

/** The colours of the code as it was a moment ago. It asks again only once it has its last answer. */
function useColours(code: string, language: string | undefined): ColouredPiece[] {
  const [asked, setAsked] = useState({ code, language });
  const [answer, setAnswer] = useState<{ to?: typeof asked; pieces: ColouredPiece[] }>({ pieces: [] });
  const isBehind = answer.to === asked && (asked.code !== code || asked.language !== language);
  if (isBehind && language !== undefined && code.length <= MAX_CHARS) setAsked({ code, language });

  const [first] = useState(asked);
  useEffect(() => {
    const { code, language } = asked;
    const wanted = new AbortController();
    async function colour(): Promise<void> {
      const isPlain = language === undefined || code.length > MAX_CHARS;
      // Offline, the code stays plain.
      const pieces = isPlain ? [] : await highlighter.ask({ code, language }, wanted.signal).catch(() => []);
      if (!wanted.signal.aborted) setAnswer({ to: asked, pieces });
    }
    const timer = setTimeout(() => void colour(), asked === first ? 0 : code.length / CHARS_PER_MS);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [asked, first]);

  return answer.pieces;
}
