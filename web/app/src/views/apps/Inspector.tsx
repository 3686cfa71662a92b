import type { AppManifest, AppRef } from "@sidelight/client";
import { ArrowLeft, ArrowRight } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { Disclosure } from "../../ui/Disclosure";
import { Segmented } from "../../ui/Segmented";
import { useStore } from "../../ui/useStore";
import { Verbatim } from "../../ui/Verbatim";
import "./inspector.css";
import { type LoggedMessage, Traffic, type TrafficState } from "./Traffic";

type Tab = "messages" | "blocked" | "access";

/** The list in `_meta.ui.csp` that would allow a request, by the start of the directive that blocked it. */
const CSP_LISTS: [RegExp, string][] = [
  [/^connect/, "connectDomains"],
  [/^frame/, "frameDomains"],
  [/^base/, "baseUriDomains"],
  [/^(script|style|img|font|media)/, "resourceDomains"],
];

/** What an app and its host have said to each other, and what it was kept from. */
export default function Inspector({ viewId, app }: { viewId: string; app: AppRef }): ReactNode {
  const { messages, blocked, manifest } = useStore(Traffic.of(viewId).state);
  const [tab, setTab] = useState<Tab>(blocked.length > 0 ? "blocked" : "messages");
  const choices: { value: Tab; label: string }[] = [
    { value: "messages", label: "Messages" },
    { value: "blocked", label: blocked.length > 0 ? `Blocked (${blocked.length})` : "Blocked" },
    { value: "access", label: "Access" },
  ];
  // Under a tall app, it would open out of sight.
  const section = useRef<HTMLElement>(null);
  useEffect(() => void section.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <section ref={section} className="inspector" aria-label="Inspector">
      <Segmented label="What to inspect" choices={choices} value={tab} onChange={setTab} />
      <div className="inspector-pane" key={tab} data-tab={tab} tabIndex={0} role="group" aria-label="Details">
        {tab === "messages" && <Messages messages={messages} />}
        {tab === "blocked" && <Blocked blocked={blocked} />}
        {tab === "access" && <Access app={app} manifest={manifest} />}
      </div>
    </section>
  );
}

function Messages({ messages }: Pick<TrafficState, "messages">): ReactNode {
  if (messages.length === 0) return <p>No messages yet.</p>;
  return (
    <ol>
      {messages.map((message) => (
        <Message key={message.key} message={message} />
      ))}
    </ol>
  );
}

const Message = memo(function Message({ message }: { message: LoggedMessage }) {
  const { at, from, method, kind, body } = message;
  const Arrow = from === "app" ? ArrowLeft : ArrowRight;
  const summary = (
    <>
      <time>{new Date(at).toLocaleTimeString(undefined, { hourCycle: "h23" })}</time>
      <Arrow size={14} aria-hidden />
      <span className="inspector-sender">{from === "app" ? "From app" : "To app"}</span>
      <code className="truncate">{method}</code>
      {kind !== "notification" && <span data-kind={kind}>{kind}</span>}
    </>
  );
  return (
    <li>
      <Disclosure summary={summary}>
        <Verbatim>{JSON.stringify(body ?? {}, null, 2)}</Verbatim>
      </Disclosure>
    </li>
  );
});

function Blocked({ blocked }: Pick<TrafficState, "blocked">): ReactNode {
  if (blocked.length === 0) return <p>Nothing has been blocked.</p>;
  return (
    <ul>
      {blocked.map(({ target, directive }) => {
        const list = CSP_LISTS.find(([pattern]) => pattern.test(directive))?.[1];
        return (
          <li key={`${directive} ${target}`}>
            <code>{target}</code>
            <p>
              Blocked by {directive}. {list ? `Its server can allow it in ${list}.` : "No app can allow it."}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

function Access({ app, manifest }: { app: AppRef; manifest?: AppManifest }): ReactNode {
  const rows: [string, string[] | undefined][] = [
    ["Tool", [app.tool]],
    ["Resource", [app.uri]],
    ["Connects to", manifest?.csp.connectDomains],
    ["Loads from", manifest?.csp.resourceDomains],
    ["Frames", manifest?.csp.frameDomains],
    ["Permissions", manifest?.permissions],
    ["Refused", manifest?.warnings],
  ];
  return (
    <dl>
      {rows.map(
        ([name, values]) =>
          values && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{values.length > 0 ? values.map((value, index) => <code key={index}>{value}</code>) : "None"}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
