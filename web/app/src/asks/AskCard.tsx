import type { Ask } from "@sidelight/client";
import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";
import { formatCountdown } from "../format";
import { Notice } from "../ui/Notice";
import { useNow } from "../ui/useNow";
import "./asks.css";

const COUNTDOWN_SECONDS = 120;

export interface AskProps<Question> {
  ask: Ask & Question;
  /** Those that wait behind this one. */
  others: { count: number; showNext: () => void };
}

interface AskCardProps extends AskProps<unknown> {
  /** Names the region. */
  label: string;
  icon: LucideIcon;
  /** The host's own sentence, never a server's or an agent's. */
  title: string;
  subtitle?: ReactNode;
  problem: string | undefined;
  actions: ReactNode;
  children: ReactNode;
}

/** What every kind of ask shares. It never takes the focus. */
export function AskCard(props: AskCardProps): ReactNode {
  const { ask, others, label, icon: Icon, title, subtitle, problem, actions, children } = props;
  const headingId = useId();
  return (
    <section className="ask" aria-label={label} aria-describedby={headingId}>
      <div className="ask-body">
        <div className="ask-heading">
          <span className="ask-icon">
            <Icon size={16} aria-hidden />
          </span>
          <div role="alert">
            <h2 id={headingId}>{title}</h2>
            {subtitle}
          </div>
        </div>
        {children}
      </div>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {/* The second half of a double click must not answer the ask that takes this one's place. */}
      <div
        className="ask-actions"
        onClickCapture={(event) => {
          if (event.detail < 2) return;
          event.preventDefault();
          event.stopPropagation();
        }}
      >
        <p>
          {others.count > 0 && (
            <button
              type="button"
              className="ask-next"
              title="Show the next, and keep this one for later"
              onClick={others.showNext}
            >
              {others.count} more waiting
              <ChevronRight size={14} aria-hidden />
            </button>
          )}
          <Countdown until={ask.expiresAt} />
        </p>
        {actions}
      </div>
    </section>
  );
}

function Countdown({ until }: { until: number }): ReactNode {
  const seconds = Math.max(0, Math.ceil((until - useNow(1_000)) / 1_000));
  if (seconds > COUNTDOWN_SECONDS) return null;
  return (
    <span className="ask-countdown" role="timer">
      Expires in {formatCountdown(seconds)}
    </span>
  );
}
