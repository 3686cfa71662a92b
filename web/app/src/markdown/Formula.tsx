import katex from "katex";
import "katex/dist/katex.css";
import { Code } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { describeError } from "../api";
import { CopyButton } from "../ui/CopyButton";
import { IconButton } from "../ui/IconButton";
import type { MathsProps } from "./Maths";

const MAX_CHARS = 10_000;
const MAX_EMS = 30;

/** Only spans, because even a displayed formula may stand in a paragraph. */
export default function Formula({ tex, display }: MathsProps): ReactNode {
  const { html, problem } = useMemo(() => typeset(tex, display), [tex, display]);
  const [showsSource, setShowsSource] = useState(false);
  const toggle = (): void => setShowsSource(!showsSource);
  const content = html && !showsSource ? <span dangerouslySetInnerHTML={html} /> : <code>{tex}</code>;

  if (!display) {
    return (
      <span
        className="maths"
        dir="ltr"
        data-failed={problem !== undefined}
        title={problem ?? tex}
        // Not at the end of a drag that selects it.
        onClick={() => getSelection()?.isCollapsed && toggle()}
      >
        {content}
      </span>
    );
  }
  return (
    <span className="maths-block" dir="ltr">
      <span className="maths-scroll" role="group" aria-label="Formula" tabIndex={0}>
        {content}
      </span>
      {problem !== undefined && <small>This formula could not be drawn. {problem}</small>}
      <span className="maths-actions">
        {html && <IconButton label="Show the source" icon={Code} pressed={showsSource} onClick={toggle} />}
        <CopyButton label="Copy the formula" getText={() => tex} />
      </span>
    </span>
  );
}

/** Without `trust`, KaTeX makes no link, image or attribute of what it is given. */
function typeset(tex: string, displayMode: boolean): { html?: { __html: string }; problem?: string } {
  if (tex.length > MAX_CHARS) return { problem: "It is too long." };
  try {
    return {
      html: {
        __html: katex.renderToString(tex, {
          displayMode,
          trust: false,
          errorColor: "var(--color-text-danger)",
          strict: false,
          maxSize: MAX_EMS,
        }),
      },
    };
  } catch (error) {
    return { problem: error instanceof katex.ParseError ? error.rawMessage : describeError(error) };
  }
}
