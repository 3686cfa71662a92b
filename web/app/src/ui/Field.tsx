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
      {help && (
        <p id={`${id}-help`} className={problem ? "field-problem" : "field-hint"} role={problem && "alert"}>
          {help}
        </p>
      )}
    </div>
  );
}
