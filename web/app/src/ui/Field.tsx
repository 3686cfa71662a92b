import { type ReactNode, useId } from "react";

export interface ControlProps {
  id: string;
  className: string;
  "aria-describedby": string | undefined;
  "aria-invalid": true | undefined;
}

interface FieldProps {
  label: string;
  /** A word beside the label, such as "Optional". */
  note?: string;
  hint?: ReactNode;
  problem?: string;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, note, hint, problem, children }: FieldProps): ReactNode {
  const id = useId();
  const help = problem ?? hint;
  return (
    <div className="field">
      <div className="field-heading">
        <label htmlFor={id}>{label}</label>
        {note && <span>{note}</span>}
      </div>
      {children({
        id,
        className: "input",
        "aria-describedby": help ? `${id}-help` : undefined,
        "aria-invalid": problem ? true : undefined,
      })}
      <FieldHelp id={`${id}-help`} hint={hint} problem={problem} />
    </div>
  );
}

export function FieldHelp({ id, hint, problem }: { id: string } & Pick<FieldProps, "hint" | "problem">): ReactNode {
  if (!problem && !hint) return null;
  return (
    <p id={id} className={problem ? "field-problem" : "field-hint"} role={problem && "alert"}>
      {problem ?? hint}
    </p>
  );
}
