import type { ReactNode } from "react";
import "./document.css";
import { PageHeader } from "./PageHeader";

interface DocumentPageProps {
  title: string;
  lead?: string;
  children: ReactNode;
}

/** A page that is not a chat: a heading and one scrolling column. */
export function DocumentPage({ title, lead, children }: DocumentPageProps): ReactNode {
  return (
    <>
      <PageHeader title={title} titleHidden />
      <div className="document-scroller">
        <div className="document">
          <div className="document-heading">
            <h1>{title}</h1>
            {lead && <p>{lead}</p>}
          </div>
          {children}
        </div>
      </div>
    </>
  );
}
