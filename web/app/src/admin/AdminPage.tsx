import { Lock } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { type AdminSection, navigate } from "../router";
import { useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { PageHeader } from "../shell/PageHeader";
import { Button } from "../ui/Button";
import { Link } from "../ui/Link";
import { Placeholder } from "../ui/Placeholder";
import "./admin.css";
import { Audit } from "./Audit";
import { People } from "./People";
import { Usage } from "./Usage";

const TABS: [AdminSection, string][] = [
  ["people", "People"],
  ["usage", "Usage"],
  ["audit", "Audit log"],
];

export default function AdminPage({ section, search }: { section: AdminSection; search: string }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  if (useSession().person.role !== "admin") {
    return (
      <>
        <PageHeader title="Admin" />
        <Placeholder
          icon={Lock}
          title="This page is for admins"
          action={<Button onClick={() => navigate("")}>Start a new thread</Button>}
        >
          You are signed in as a member. Ask an admin to invite someone, or to change what you can use.
        </Placeholder>
      </>
    );
  }
  return (
    <DocumentPage title="Admin" scroller={scroller}>
      <div className="admin">
        <nav className="admin-tabs" aria-label="Admin">
          {TABS.map(([name, label]) => (
            <Link key={name} to={`admin/${name}`} aria-current={name === section ? "page" : undefined}>
              {label}
            </Link>
          ))}
        </nav>
        {section === "people" && <People scroller={scroller} />}
        {section === "usage" && <Usage search={search} />}
        {section === "audit" && <Audit search={search} scroller={scroller} />}
      </div>
    </DocumentPage>
  );
}
