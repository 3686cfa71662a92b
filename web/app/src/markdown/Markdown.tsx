import type { MarkedToken } from "marked";
import { memo, type ReactNode, useMemo, useState } from "react";
import { BlockParser } from "./BlockParser";
import { Growing } from "./Fence";
import { renderToken } from "./render";
import { useRationed } from "./useRationed";
import "./markdown.css";

interface MarkdownProps {
  text: string;
  /** True while more text may come. */
  streaming?: boolean;
}

/** Untrusted Markdown as React elements. Only KaTeX makes HTML from text, and nothing is fetched. */
export const Markdown = memo(function Markdown({ text, streaming = false }: MarkdownProps): ReactNode {
  const [parser] = useState(() => new BlockParser());
  const shown = useRationed(text, streaming);
  const growing = streaming || shown.length < text.length;
  const blocks = useMemo(() => parser.parse(shown, growing), [parser, shown, growing]);
  return (
    <div className="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} growing={growing && index === blocks.length - 1} />
      ))}
    </div>
  );
});

const Block = memo(function Block({ token, growing }: { token: MarkedToken; growing: boolean }): ReactNode {
  return <Growing value={growing}>{renderToken(token)}</Growing>;
});
