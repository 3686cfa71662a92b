import type { ReactNode } from "react";

interface SectionProps {
  /** For links to it. Made from the title unless given. */
  id?: string;
  title: string;
  lead?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ id, title, lead, action, children }: SectionProps): ReactNode {
  return (
    <section id={id ?? title.toLowerCase().replaceAll(" ", "-")} className="document-section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {lead && <p className="section-lead">{lead}</p>}
      <div className="card">{children}</div>
    </section>
  );
}

interface RowProps {
  title: ReactNode;
  detail: string;
  footnote?: string;
  children?: ReactNode;
}

export function Row({ title, detail, footnote, children }: RowProps): ReactNode {
  return (
    <div className="section-row">
      <div className="section-row-text">
        <h3>{title}</h3>
        <p>{detail}</p>
        {footnote && <p>{footnote}</p>}
      </div>
      {children}
    </div>
  );
}
