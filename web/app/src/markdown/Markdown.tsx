import type { MarkedToken } from "marked";
import { memo, type ReactNode, useMemo, useState } from "react";
import { BlockParser } from "./BlockParser";
import { renderToken } from "./render";
import "./markdown.css";

interface MarkdownProps {
  text: string;
  /** True while more text may come. */
  streaming?: boolean;
}

/** Untrusted Markdown as React elements. It makes no HTML from text, and fetches nothing. */
export const Markdown = memo(function Markdown({ text, streaming = false }: MarkdownProps): ReactNode {
  const [parser] = useState(() => new BlockParser());
  const blocks = useMemo(() => parser.parse(text, streaming), [parser, text, streaming]);
  return (
    <div className="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} />
      ))}
    </div>
  );
});

const Block = memo(function Block({ token }: { token: MarkedToken }): ReactNode {
  return renderToken(token);
});
