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

export function Row({
  title,
  detail,
  children,
}: {
  title: ReactNode;
  detail: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="settings-row">
      <div className="settings-row-text">
        <h3>{title}</h3>
        <p>{detail}</p>
      </div>
      {children}
    </div>
  );
}
