import type { ReactNode } from "react";

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="document-section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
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
