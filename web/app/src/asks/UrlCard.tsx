import type { UrlQuestion } from "@sidelight/client";
import { ExternalLink, Globe, KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Notice } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { cautionsAbout, pageAt, splitAtHost } from "./address";
import { AskCard, type AskProps } from "./AskCard";
import { Refusals } from "./Refusals";
import { useAnswer } from "./useAnswer";

/** Nothing is fetched or opened before the click. */
export default function UrlCard({ ask, others }: AskProps<UrlQuestion>): ReactNode {
  const { answer, problem } = useAnswer(ask.id, { action: "cancel" });
  const [opened, setOpened] = useState(false);
  const url = pageAt(ask.url);

  function onOpen(): void {
    setOpened(true);
    if (!ask.signIn) answer({ action: "accept" });
  }

  const actions = (
    <>
      <Refusals answer={answer} />
      {url && (
        <a
          className="button button-primary"
          href={url.href}
          target="_blank"
          rel="noopener noreferrer"
          onClick={onOpen}
          onAuxClick={(event) => event.button === 1 && onOpen()}
        >
          {ask.signIn ? "Sign in" : "Open the page"}
          <ExternalLink size={14} aria-hidden />
        </a>
      )}
    </>
  );

  return (
    <AskCard
      label={ask.signIn ? "Sign-in" : "Page to open"}
      icon={ask.signIn ? KeyRound : Globe}
      title={`${ask.requester} ${ask.signIn ? "needs you to sign in" : "asks you to open a page"}`}
      subtitle={<p className="ask-message">{ask.message}</p>}
      {...{ ask, others, problem, actions }}
    >
      {url ? <Destination url={url} /> : <Notice tone="danger">Its address is not that of a web page.</Notice>}
      {ask.signIn && opened && (
        <p className="ask-waiting" role="status">
          <Spinner />
          Finish in the other tab. This closes by itself when you have signed in.
        </p>
      )}
    </AskCard>
  );
}

function Destination({ url }: { url: URL }): ReactNode {
  const [before, host, after] = splitAtHost(url);
  const cautions = cautionsAbout(url);
  return (
    <>
      <div className="destination">
        <p>
          The page is on <strong>{host}</strong>
        </p>
        <pre className="verbatim" tabIndex={0}>
          {before}
          <strong>{host}</strong>
          {after}
        </pre>
      </div>
      {cautions.length > 0 && <Notice tone="warning">{cautions.join(" ")}</Notice>}
    </>
  );
}
