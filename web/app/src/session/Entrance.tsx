import type { ReactNode } from "react";
import { Logo } from "../ui/Logo";
import "./sign-in.css";

/** The column of a page by which people come in. */
export function Entrance({ title, lead, children }: { title: string; lead: string; children: ReactNode }): ReactNode {
  return (
    <div className="entrance">
      <header>
        <Logo size={40} />
        <h1>{title}</h1>
        <p>{lead}</p>
      </header>
      {children}
    </div>
  );
}
