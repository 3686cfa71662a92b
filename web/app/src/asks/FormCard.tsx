import type { FormQuestion } from "@sidelight/client";
import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useEffect, useId, useMemo } from "react";
import { FieldList } from "../forms/FieldList";
import { defaultTexts, type FieldTexts } from "../forms/fieldValues";
import { fieldsOf } from "../forms/schemaFields";
import { useFields } from "../forms/useFields";
import { Button } from "../ui/Button";
import { AskCard, type AskProps } from "./AskCard";
import { Refusals } from "./Refusals";
import { useAnswer } from "./useAnswer";

/** What was typed, so that a look at another thread loses nothing. It goes when its ask does. */
const typed = new WeakMap<FormQuestion, FieldTexts>();

export default function FormCard({ ask, others }: AskProps<FormQuestion>): ReactNode {
  const formId = useId();
  const fields = useMemo(() => fieldsOf(ask.schema) ?? [], [ask.schema]);
  const form = useFields(fields, typed.get(ask) ?? defaultTexts(fields));
  const { answer, problem } = useAnswer(ask.id, { action: "cancel" });
  const hasFields = fields.length > 0;

  useEffect(() => void typed.set(ask, form.texts), [ask, form.texts]);

  const actions = (
    <>
      <Refusals answer={answer} />
      <Button type="submit" form={formId} variant="primary">
        {hasFields ? "Submit" : "Accept"}
      </Button>
    </>
  );

  return (
    <AskCard
      label="Question"
      icon={MessageCircleQuestion}
      title={`${ask.requester} ${hasFields ? "needs some details" : "asks you to confirm"}`}
      subtitle={<p className="ask-message">{ask.message}</p>}
      {...{ ask, others, problem, actions }}
    >
      <form
        id={formId}
        className="form ask-form"
        onSubmit={(event) => {
          event.preventDefault();
          const content = form.read(event.currentTarget);
          if (content) answer({ action: "accept", content });
        }}
      >
        <FieldList form={form} purpose="answers" />
      </form>
    </AskCard>
  );
}
