import type { ReactNode, Ref } from "react";
import "./document.css";
import { PageHeader } from "./PageHeader";

interface DocumentPageProps {
  title: string;
  lead?: string;
  scroller?: Ref<HTMLDivElement>;
  children: ReactNode;
}

/** A page that is not a chat: a heading and one scrolling column. */
export function DocumentPage({ title, lead, scroller, children }: DocumentPageProps): ReactNode {
  return (
    <>
      <PageHeader title={title} titleHidden />
      <div className="document-scroller" ref={scroller}>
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
