import type { Approval, StepApproval } from "@sidelight/client";
import { Hand } from "lucide-react";
import { type ReactNode, useId } from "react";
import { pageAt } from "../asks/address";
import { AskCard, type AskProps } from "../asks/AskCard";
import { useAnswer } from "../asks/useAnswer";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { Notice } from "../ui/Notice";
import { Verbatim } from "../ui/Verbatim";
import "./asks.css";
import { hostOf, Site, SiteCautions } from "./Site";
import { describeRisk, describeStep } from "./stepWords";

const INLINE_CHARS = 120;

/** A page names its own elements, so the name stays out of the heading, where it could pass for Sidelight's words. */
export default function StepApprovalCard(props: AskProps<Approval> & { step: StepApproval }): ReactNode {
  const { ask, step, others } = props;
  const { answer, problem } = useAnswer(ask.id, { decision: "deny" });
  const meaningId = useId();
  const { wish, target, inputs } = describeStep(ask.arguments);
  const byHand = ask.requester === "You";
  const host = hostOf(step.origin);
  const inFrame = pageAt(step.url)?.origin !== step.origin;

  const title = `${ask.requester} ${byHand ? "are about" : "wants"} to ${wish} on ${host}`;
  const subtitle = (
    <p className="ask-origin">
      <span>
        Step {step.number} of {step.count}, in <bdi>{step.deviceName}</bdi>
      </span>
    </p>
  );
  const actions = (
    <>
      <Button aria-keyshortcuts="Escape" onClick={() => answer({ decision: "deny" })}>
        Deny<kbd aria-hidden>Esc</kbd>
      </Button>
      {ask.canRemember && (
        <Button aria-describedby={meaningId} onClick={() => answer({ decision: "allow", remember: true })}>
          Allow on this site
        </Button>
      )}
      <Button variant="primary" onClick={() => answer({ decision: "allow" })}>
        Allow once
      </Button>
    </>
  );

  return (
    <AskCard label="Approval" icon={Hand} {...{ ask, others, title, subtitle, problem, actions }}>
      <dl className="arguments step-facts">
        <Fact name="Site">
          <Site address={inFrame ? step.origin : step.url} />
        </Fact>
        {inFrame && <Fact name="In a frame of">{step.url}</Fact>}
        <Fact name={target}>
          <strong dir="auto">{step.element}</strong>
        </Fact>
        {inputs.map(([name, text]) => (
          <Fact key={name} name={name}>
            <Input text={text} />
          </Fact>
        ))}
      </dl>
      {step.risk && (
        <Notice tone="warning">
          <strong>This step always asks.</strong> {describeRisk(step.risk)}
        </Notice>
      )}
      {ask.arguments.type === "answer_dialog" && (
        <p className="step-note">If you deny this, the dialog stays open in its tab until you close it.</p>
      )}
      <SiteCautions origin={step.origin} />
      <p className="step-note">
        {byHand ? "In your words" : "In the agent’s words"}: <q dir="auto">{step.intent}</q>
      </p>
      {ask.canRemember && (
        <p id={meaningId} className="step-note">
          “Allow on this site” lets ordinary clicks and typing on {host} go unasked, in any thread, until you revoke it
          in Settings. Risky steps still ask.
        </p>
      )}
      <Disclosure summary="Description and raw JSON">
        <div className="approval-details">
          <p>{ask.description}</p>
          <Verbatim>{JSON.stringify({ tool: ask.tool, arguments: ask.arguments }, null, 2)}</Verbatim>
        </div>
      </Disclosure>
    </AskCard>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Input({ text }: { text: string }): ReactNode {
  if (text === "") return <span className="step-note">Nothing: it is left empty</span>;
  if (text.trim() === "") return <code>{JSON.stringify(text)}</code>;
  return text.length > INLINE_CHARS || text.includes("\n") ? <Verbatim>{text}</Verbatim> : <bdi>{text}</bdi>;
}
