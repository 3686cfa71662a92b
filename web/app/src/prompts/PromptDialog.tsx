import { type PromptInfo, SourceList } from "@sidelight/client";
import { ArrowLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { draftMessage, NEW_THREAD } from "../composer/draft";
import { FieldList } from "../forms/FieldList";
import { displayText, fieldsOf } from "../forms/schemaFields";
import { useFields } from "../forms/useFields";
import { connection } from "../session/connection";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { useAction } from "../ui/useAction";
import { useSourceList } from "../ui/useSourceList";
import "./prompts.css";
import { type BegunPrompt, promptText } from "./promptText";

const prompts = new SourceList(() => api.prompts(), connection, ["state", "prompts"]);

interface PromptDialogProps {
  threadId: string | undefined;
  begun?: BegunPrompt;
  onClose: () => void;
}

/** A prompt becomes a draft, which the person reads and sends. */
export default function PromptDialog({ threadId, begun, onClose }: PromptDialogProps): ReactNode {
  const load = useSourceList(prompts);
  const [chosen, setChosen] = useState(begun?.prompt);
  const { busy, problem, run, clear } = useAction();

  function draft(prompt: PromptInfo, values: Record<string, string>): void {
    run(async () => {
      const text = await promptText(prompt, values);
      onClose();
      draftMessage(threadId ?? NEW_THREAD, text);
    });
  }

  function choose(prompt: PromptInfo | undefined): void {
    if (busy) return;
    clear();
    setChosen(prompt);
    if (prompt?.arguments.length === 0) draft(prompt, {});
  }

  const failure = problem && <Notice tone="danger">{problem}</Notice>;
  if (chosen && chosen.arguments.length > 0) {
    return (
      <Dialog title={chosen.title} kind="list" onClose={onClose}>
        <PromptForm
          prompt={chosen}
          initial={chosen === begun?.prompt ? begun.values : {}}
          busy={busy}
          onBack={() => choose(undefined)}
          onSubmit={draft}
        >
          {failure}
        </PromptForm>
      </Dialog>
    );
  }
  return (
    <Dialog title="Use a prompt" kind="list" onClose={onClose}>
      <p className="dialog-text">It goes into the message box, for you to read and send.</p>
      <Loaded load={load} what="prompts">
        {(list) => <Chooser prompts={list.prompts} loading={busy ? chosen : undefined} onChoose={choose} />}
      </Loaded>
      {failure}
    </Dialog>
  );
}

interface ChooserProps {
  prompts: PromptInfo[];
  loading: PromptInfo | undefined;
  onChoose: (prompt: PromptInfo) => void;
}

function Chooser({ prompts, loading, onChoose }: ChooserProps): ReactNode {
  const [query, setQuery] = useState("");
  if (prompts.length === 0) return <Notice>No connected server offers a prompt.</Notice>;
  const shown = matching(prompts, query, (prompt) => [
    prompt.title,
    prompt.name,
    prompt.sourceName,
    prompt.description,
  ]);
  return (
    <>
      {(prompts.length >= WORTH_FILTERING || query) && (
        <FilterBox label="Filter prompts" value={query} onChange={setQuery} />
      )}
      <ul className="dialog-scroller prompts" aria-label="Prompts">
        {shown.map((prompt) => (
          <li key={JSON.stringify([prompt.source, prompt.name])}>
            <button type="button" onClick={() => onChoose(prompt)}>
              <strong className="truncate">{prompt.title}</strong>{" "}
              {prompt === loading ? <Spinner /> : <small className="truncate">{prompt.sourceName}</small>}{" "}
              {prompt.description && <span className="prompt-description truncate">{prompt.description}</span>}
            </button>
          </li>
        ))}
        {shown.length === 0 && <li className="list-note">No prompt mentions “{query.trim()}”.</li>}
      </ul>
    </>
  );
}

interface PromptFormProps {
  prompt: PromptInfo;
  initial: Record<string, string>;
  busy: boolean;
  onBack: () => void;
  onSubmit: (prompt: PromptInfo, values: Record<string, string>) => void;
  children: ReactNode;
}

function PromptForm({ prompt, initial, busy, onBack, onSubmit, children }: PromptFormProps): ReactNode {
  const properties = prompt.arguments.map(({ name, description }) => [name, { type: "string", description }] as const);
  const required = prompt.arguments.filter((argument) => argument.required).map(({ name }) => name);
  const fields = fieldsOf({ properties: Object.fromEntries(properties), required }) ?? [];
  const form = useFields(fields, new Map(Object.entries(initial)));
  return (
    <form
      ref={focusFirstField}
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        const values = form.read(event.currentTarget);
        if (!values) return;
        onSubmit(prompt, Object.fromEntries(Object.entries(values).map(([name, text]) => [name, displayText(text)])));
      }}
    >
      <p className="dialog-text">{prompt.description || `From ${prompt.sourceName}.`}</p>
      <FieldList form={form} purpose="answers" />
      {children}
      <div className="dialog-actions">
        <Button variant="ghost" className="dialog-aside" icon={ArrowLeft} onClick={onBack}>
          All prompts
        </Button>
        <Button type="submit" variant="primary" busy={busy}>
          Make a draft
        </Button>
      </div>
    </form>
  );
}

function focusFirstField(form: HTMLFormElement | null): void {
  form?.querySelector("textarea")?.focus();
}
