import type { Permission, PermissionKind } from "@sidelight/client";
import { Ban, Check, CheckCheck, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api";
import { ArgumentList } from "../messages/ArgumentList";
import { categoryOf } from "../messages/categories";
// Not through the lazy way in: the buttons must not be there before the diff is.
import PartList from "../parts/PartList";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { toastOnFailure } from "../ui/toast";
import { AskCard, type AskProps } from "./AskCard";
import "./permission.css";
import { arrange } from "./permissionOptions";
import { useAnswer } from "./useAnswer";

/** The agent names its options as it likes, so the icon and the hint say what each is. */
const KINDS: Record<PermissionKind, { icon: LucideIcon; hint: string }> = {
  allowOnce: { icon: Check, hint: "Allows it this time" },
  allowAlways: { icon: CheckCheck, hint: "Allows it, and the agent remembers that" },
  rejectOnce: { icon: X, hint: "Refuses it this time" },
  rejectAlways: { icon: Ban, hint: "Refuses it, and the agent remembers that" },
};

export default function PermissionCard({
  threadId,
  ask,
  others,
}: AskProps<Permission> & { threadId: string }): ReactNode {
  const { options, safe, primary } = arrange(ask.options);
  const stop = (): void => toastOnFailure(api.interrupt(threadId));
  const { answer, problem } = useAnswer(ask.id, safe ? { optionId: safe.optionId } : stop);
  const { icon, wish } = categoryOf(ask.category);

  const always = options.find(({ kind }) => kind === "allowAlways");

  const subtitle = (
    <p className="ask-origin">
      With a tool of its own, outside Sidelight.{" "}
      {always && `${ask.requester} remembers a lasting answer itself, and may take it to cover more than this. `}The
      agent wrote what follows.
    </p>
  );
  const actions = (
    <>
      {!safe && (
        <Button aria-keyshortcuts="Escape" onClick={stop}>
          Stop the turn<kbd aria-hidden>Esc</kbd>
        </Button>
      )}
      {options.map((option, index) => (
        <Button
          key={index}
          className="permission-option"
          variant={option === primary ? "primary" : "secondary"}
          icon={KINDS[option.kind]?.icon}
          title={KINDS[option.kind]?.hint}
          aria-keyshortcuts={option === safe ? "Escape" : undefined}
          onClick={() => answer({ optionId: option.optionId })}
        >
          <bdi>{option.name || KINDS[option.kind]?.hint}</bdi>
          {option === safe && <kbd aria-hidden>Esc</kbd>}
        </Button>
      ))}
    </>
  );
  const argumentList = Object.keys(ask.arguments).length > 0 && (
    <ArgumentList threadId={threadId} values={ask.arguments} stored={ask.storedArguments} eager />
  );
  // The arguments of an edit only say again what its diff shows better.
  const saidByDiff = ask.category === "edit" && ask.content.some((part) => part.kind === "diff");

  return (
    <AskCard
      label="Permission"
      title={`${ask.requester} wants to ${wish}`}
      {...{ ask, others, icon, subtitle, problem, actions }}
    >
      {ask.title && <p className="permission-title">{ask.title}</p>}
      {!saidByDiff && argumentList}
      {ask.content.length > 0 && <PartList threadId={threadId} parts={ask.content} />}
      {saidByDiff && argumentList && <Disclosure summary="Arguments">{argumentList}</Disclosure>}
    </AskCard>
  );
}
