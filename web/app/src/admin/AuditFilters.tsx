import type { ReactNode } from "react";
import { Field } from "../ui/Field";
import { FilterBox } from "../ui/FilterBox";
import { useLoad } from "../ui/useLoad";
import { ACTION_LABELS } from "./auditWords";
import { DateFields } from "./DateFields";
import { loadPeople } from "./loadPeople";
import { filterOf, type Query } from "./query";
import { useAgentChoices } from "./useAgentChoices";
import { useTyped } from "./useTyped";

export function AuditFilters({ query, onChange }: { query: Query; onChange: (change: Query) => void }): ReactNode {
  const people = useLoad(loadPeople).value?.people ?? [];
  const agents = useAgentChoices();
  const [text, setText] = useTyped(query.q ?? "", (q) => onChange({ q }));
  const [thread, setThread] = useTyped(query.thread ?? "", (id) => onChange({ thread: id }));
  return (
    <div className="admin-filters" role="search" aria-label="Audit log filters">
      <FilterBox label="Search tools, arguments and details" value={text} onChange={setText} />
      <Choice
        label="Person"
        any="Anyone"
        choices={people.map(({ id, name, email }) => [id, email ? `${name} (${email})` : name])}
        value={query.person}
        onChange={(person) => onChange({ person })}
      />
      <Choice
        label="Action"
        any="Any action"
        choices={Object.entries(ACTION_LABELS)}
        value={filterOf(query).action}
        onChange={(action) => onChange({ action })}
      />
      <Choice
        label="Agent"
        any="Any agent"
        choices={agents}
        value={query.agent}
        onChange={(agent) => onChange({ agent })}
      />
      <Field label="Thread">
        {(control) => (
          <input
            {...control}
            placeholder="Its id or address"
            autoComplete="off"
            spellCheck={false}
            value={thread}
            onChange={(event) => setThread(event.target.value)}
          />
        )}
      </Field>
      <DateFields query={query} onChange={onChange} />
    </div>
  );
}

interface ChoiceProps {
  label: string;
  any: string;
  choices: [value: string, label: string][];
  value: string | undefined;
  onChange: (value: string) => void;
}

function Choice({ label, any, choices, value = "", onChange }: ChoiceProps): ReactNode {
  // The log also names what is gone, such as a removed agent.
  const names = new Map([["", any], ...choices]);
  if (!names.has(value)) names.set(value, value);
  return (
    <Field label={label}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value)}>
          {Array.from(names, ([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
