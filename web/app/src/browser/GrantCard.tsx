import type { GrantQuestion } from "@sidelight/client";
import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { AskCard, type AskProps } from "../asks/AskCard";
import { useAnswer } from "../asks/useAnswer";
import { Button } from "../ui/Button";
import "./asks.css";
import { hostOf, Site, SiteCautions } from "./Site";

/** Only the extension can grant a site. Here it can be refused. */
export default function GrantCard({ ask, others }: AskProps<GrantQuestion>): ReactNode {
  const { answer, problem } = useAnswer(ask.id, { decision: "deny" });
  const title = `${ask.requester} ${ask.requester === "You" ? "need" : "needs"} access to ${hostOf(ask.origin)}`;
  const subtitle = <p className="ask-origin">A site can only be granted in the browser that will open it.</p>;
  const actions = (
    <Button aria-keyshortcuts="Escape" onClick={() => answer({ decision: "deny" })}>
      Refuse<kbd aria-hidden>Esc</kbd>
    </Button>
  );

  return (
    <AskCard label="Site access" icon={Globe} {...{ ask, others, title, subtitle, problem, actions }}>
      <dl className="arguments step-facts">
        <div>
          <dt>Site</dt>
          <dd>
            <Site address={ask.origin} />
          </dd>
        </div>
        <div>
          <dt>Browser</dt>
          <dd>
            <strong dir="auto">{ask.deviceName}</strong>
          </dd>
        </div>
      </dl>
      <SiteCautions origin={ask.origin} />
      <p className="grant-how">
        In that browser, open the Sidelight extension from its notification or its toolbar button, and choose{" "}
        <strong>Grant access</strong>. The task then goes on by itself. Until then the site is not read.
      </p>
    </AskCard>
  );
}
