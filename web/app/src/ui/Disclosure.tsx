import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface DisclosureProps {
  summary: ReactNode;
  className?: string;
  /** Mounted only while open. */
  children: ReactNode;
}

export function Disclosure({ summary, className = "", children }: DisclosureProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className={`disclosure ${className}`}>
      <button type="button" className="disclosure-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
        {summary}
        <ChevronRight className="disclosure-chevron" size={14} aria-hidden />
      </button>
      {open && children}
    </div>
  );
}
