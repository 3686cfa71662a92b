import type { DiffPart } from "@sidelight/client";
import { FileDiff } from "lucide-react";
import { memo, type ReactNode, useMemo, useState } from "react";
import { formatCount, formatCounted } from "../format";
import { CopyButton } from "../ui/CopyButton";
import "./diff.css";
import { DiffCounts } from "./DiffCounts";
import { type DiffLine, diffLines } from "./diffLines";
import { Path } from "./references";

/** A diff up to this long is shown whole, so that no click is needed for the sake of a few lines. */
const SHORT_LINES = 28;
const COLLAPSED_LINES = 16;
/** More at once would hold up the page. */
const STEP_LINES = 1_000;

const SIGNS = { same: " ", added: "+", removed: "−", note: "" };

export function Diff({ diff: { path, patch, added, removed } }: { diff: DiffPart }): ReactNode {
  const lines = useMemo(() => diffLines(patch), [patch]);
  const [steps, setSteps] = useState(0);
  const long = lines.length > SHORT_LINES;
  const shown = long ? lines.slice(0, COLLAPSED_LINES + steps * STEP_LINES) : lines;
  const hidden = lines.length - shown.length;

  return (
    <figure className="rich-card diff">
      <figcaption className="rich-header">
        <FileDiff size={14} aria-hidden />
        <Path path={path} />
        <DiffCounts added={added} removed={removed} />
        <CopyButton label="Copy diff" getText={() => `--- ${path}\n+++ ${path}\n${patch.replace(/\n?$/, "\n")}`} />
      </figcaption>
      {lines.length === 0 ? (
        <p className="list-note">No line changes.</p>
      ) : (
        <table aria-label={`Changes to ${path}`}>
          <tbody>
            {shown.map((line, index) => (
              <Line key={index} line={line} />
            ))}
          </tbody>
        </table>
      )}
      {long && (
        <button
          type="button"
          className="disclosure-summary rich-more"
          aria-expanded={hidden === 0}
          onClick={() => setSteps(hidden > 0 ? steps + 1 : 0)}
        >
          {hidden > 0 ? `Show ${formatCounted(Math.min(hidden, STEP_LINES), "more line")}` : "Show less"}
          {hidden > STEP_LINES && ` of ${formatCount(hidden)}`}
        </button>
      )}
    </figure>
  );
}

const Line = memo(function Line({ line: { kind, text, oldNumber, newNumber, differs } }: { line: DiffLine }) {
  const [start, end] = differs ?? [0, 0];
  // The numbers and the sign are drawn by CSS, so that a selection holds only the code.
  return (
    <tr data-kind={kind}>
      <td className="diff-number" data-text={oldNumber} />
      <td className="diff-number" data-text={newNumber} />
      <td className="diff-sign" data-text={SIGNS[kind]} />
      <td>
        {text.slice(0, start)}
        {start < end && <mark>{text.slice(start, end)}</mark>}
        {text.slice(end)}
      </td>
    </tr>
  );
});
