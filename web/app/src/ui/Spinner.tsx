import type { ReactNode } from "react";

/** Without a label it is decoration. */
export function Spinner({ label }: { label?: string }): ReactNode {
  return label ? <span className="spinner" role="img" aria-label={label} /> : <span className="spinner" aria-hidden />;
}
