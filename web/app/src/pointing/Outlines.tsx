import { type CSSProperties, type ReactNode, useId } from "react";
import type { Pick, Rect } from "./pointable";
import type { PointingState } from "./Pointing";

/** With less room than this over an outline, its name goes under it. */
const TAG_HEIGHT = 24;

/** What is under the cursor, the box, or what the box holds. */
export function Outlines({ state }: { state: PointingState }): ReactNode {
  if (state.phase === "aiming") return state.hovered && <Hovered pick={state.hovered} />;
  const rects = state.phase === "found" ? state.picks.flatMap(({ rect }) => rect ?? []) : [];
  if (rects.length > 0) return <Found rects={rects} />;
  return state.box && <div className="point-box" style={placed(state.box)} />;
}

function Hovered({ pick: { rect, label } }: { pick: Pick }): ReactNode {
  if (!rect) return null;
  // As far left as it takes to stay in the frame.
  const translate = `max(${4 - rect.x}px, min(0px, 100cqw - 100% - ${rect.x + 6}px))`;
  return (
    <div className="point-outline" style={placed(rect)}>
      <span className="point-tag truncate" data-under={rect.y < TAG_HEIGHT || undefined} style={{ translate }}>
        {label}
      </span>
    </div>
  );
}

/** The rest of the page fades, since an outline alone is lost on a chart's colours. */
function Found({ rects }: { rects: Rect[] }): ReactNode {
  const maskId = useId();
  return (
    <>
      <svg className="point-veil" aria-hidden>
        <mask id={maskId}>
          <rect width="100%" height="100%" fill="white" />
          {rects.map((rect, index) => (
            <rect key={index} {...rect} fill="black" />
          ))}
        </mask>
        <rect width="100%" height="100%" mask={`url(#${maskId})`} />
      </svg>
      {rects.map((rect, index) => (
        <div key={index} className="point-outline" style={placed(rect)} />
      ))}
    </>
  );
}

function placed({ x, y, width, height }: Rect): CSSProperties {
  return { left: x, top: y, width, height };
}
