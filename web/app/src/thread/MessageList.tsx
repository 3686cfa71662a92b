import type { Message } from "@sidelight/client";
import { ArrowRightLeft } from "lucide-react";
import { Fragment, memo, type ReactNode, useEffect, useState } from "react";
import { useAgents } from "../agents/agents";
import { MessageView } from "../messages/MessageView";
import { findHandovers, speakerName } from "../messages/speakers";
import { groupsOf, renumber } from "./groups";

/** With fewer, the browser draws them all at ease. */
const MANY_GROUPS = 5;

interface MessageListProps {
  threadId: string;
  messages: Message[];
  /** The last of them is the thread's last. */
  newest: boolean;
  agent: string | null;
}

/** In groups, so that React and the browser can each skip a long thread's far parts at little cost. */
export function MessageList({ threadId, messages, newest, agent }: MessageListProps): ReactNode {
  const list = useAgents();
  const [known, setKnown] = useState({ messages, first: 0 });
  const numbered = known.messages === messages ? known : renumber(known, messages);
  // Most changes are to the last message, and leave the numbers as they are.
  if (known.messages[0]?.id !== messages[0]?.id || known.messages.length !== messages.length) setKnown(numbered);
  const groups = groupsOf(numbered);
  const { before, atEnd } = findHandovers(messages, newest ? agent : undefined);

  function handoverAt({ id }: Message): string | undefined {
    const speaker = before.get(id);
    return speaker && speakerName(list, speaker);
  }

  return (
    <>
      {groups.map((group, index) => (
        <MessageGroup
          key={group.key}
          threadId={threadId}
          messages={group.messages}
          handovers={group.messages.map(handoverAt)}
          newest={newest && index === groups.length - 1}
          skippable={groups.length >= MANY_GROUPS && index < groups.length - 1}
        />
      ))}
      {atEnd && <Handover name={speakerName(list, atEnd)} />}
    </>
  );
}

interface MessageGroupProps extends Omit<MessageListProps, "agent"> {
  /** For each message, who took over just before it. */
  handovers: (string | undefined)[];
  skippable: boolean;
}

const MessageGroup = memo(function MessageGroup(props: MessageGroupProps) {
  const { threadId, messages, handovers, newest, skippable } = props;
  // Laid out once in full, it keeps its true height when it is skipped, and the scrollbar does not jump.
  const [measured, setMeasured] = useState<number>();
  useEffect(() => {
    let frame = requestAnimationFrame(() => (frame = requestAnimationFrame(() => setMeasured(messages.length))));
    return () => cancelAnimationFrame(frame);
  }, [messages.length]);

  return (
    <div className="message-group" data-skippable={skippable && measured === messages.length}>
      {messages.map((message, index) => (
        <Fragment key={message.id}>
          {handovers[index] && <Handover name={handovers[index]} />}
          <MessageView threadId={threadId} message={message} latest={newest && index === messages.length - 1} />
        </Fragment>
      ))}
    </div>
  );
}, sameGroup);

function sameGroup(left: MessageGroupProps, right: MessageGroupProps): boolean {
  return (
    left.threadId === right.threadId &&
    left.newest === right.newest &&
    left.skippable === right.skippable &&
    sameItems(left.messages, right.messages) &&
    sameItems(left.handovers, right.handovers)
  );
}

function sameItems<T>(left: T[], right: T[]): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}

function Handover({ name }: { name: string }): ReactNode {
  return (
    <p className="divider handover">
      <ArrowRightLeft size={14} aria-hidden />
      <span className="truncate">Switched to {name}</span>
    </p>
  );
}
