import { Code, Maximize2 } from "lucide-react";
import { lazy, type ReactNode, useEffect, useState } from "react";
import { describeError } from "../api";
import { useTheme } from "../theme/theme";
import { CopyButton } from "../ui/CopyButton";
import { IconButton } from "../ui/IconButton";
import { LazyOverlay } from "../ui/LazyOverlay";
import type { Drawing } from "./diagramWorker";
import { drawDiagram } from "./drawDiagram";

const DiagramDialog = lazy(() => import("./DiagramDialog"));

/** A wide diagram shrinks this far to fit, and then scrolls. */
const LEAST_SCALE = 0.55;

interface Outcome {
  source: string;
  drawing?: Drawing;
  problem?: string;
}

/** Shown as an image, in which a browser runs no script, follows no link and fetches nothing. */
export default function Diagram({ source }: { source: string }): ReactNode {
  const theme = useTheme();
  const [outcome, setOutcome] = useState<Outcome>();
  const [showsSource, setShowsSource] = useState(false);
  const [enlarged, setEnlarged] = useState(false);
  const { drawing, problem } = outcome?.source === source ? outcome : ({} as Partial<Outcome>);
  const close = (): void => setEnlarged(false);

  useEffect(() => {
    const wanted = new AbortController();
    const show = (result: Partial<Outcome>): unknown => wanted.signal.aborted || setOutcome({ source, ...result });
    drawDiagram(source, theme, wanted.signal).then(
      (drawing) => show({ drawing }),
      (error: unknown) => show({ problem: describeError(error).split("\n")[0] }),
    );
    return () => wanted.abort();
  }, [source, theme]);

  return (
    <div className="markdown-code">
      <div className="markdown-code-header">
        <span className="markdown-code-title">Diagram</span>
        {drawing && (
          <>
            <IconButton label="Enlarge the diagram" icon={Maximize2} onClick={() => setEnlarged(true)} />
            <IconButton
              label="Show the source"
              icon={Code}
              pressed={showsSource}
              onClick={() => setShowsSource(!showsSource)}
            />
          </>
        )}
        <CopyButton label="Copy code" getText={() => source} />
      </div>
      {drawing && !showsSource ? (
        <div className="markdown-diagram" role="group" aria-label="Diagram" tabIndex={0}>
          <img
            src={drawing.url}
            alt={`Diagram: ${drawing.kind}`}
            width={drawing.width}
            height={drawing.height}
            style={{ minWidth: drawing.width * LEAST_SCALE }}
            onError={() => setOutcome({ source, problem: "The browser cannot show it." })}
          />
        </div>
      ) : (
        <pre role="group" aria-label="Code" tabIndex={0}>
          <code>{source}</code>
        </pre>
      )}
      {problem !== undefined && <small className="markdown-problem">This diagram could not be drawn. {problem}</small>}
      {enlarged && drawing && (
        <LazyOverlay onClose={close}>
          <DiagramDialog drawing={drawing} onClose={close} />
        </LazyOverlay>
      )}
    </div>
  );
}
