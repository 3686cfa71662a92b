import type { ReactNode } from "react";
import { Field } from "../ui/Field";
import type { Query } from "./query";

export const BACKWARDS = "The first day is after the last. Change one of the dates.";

export function DateFields({ query, onChange }: { query: Query; onChange: (change: Query) => void }): ReactNode {
  return (["from", "to"] as const).map((end) => (
    <Field key={end} label={end === "from" ? "From" : "To"}>
      {(control) => (
        <input
          {...control}
          type="date"
          max="9999-12-31"
          value={query[end] ?? ""}
          onChange={(event) => onChange({ [end]: event.target.value })}
        />
      )}
    </Field>
  ));
}
