import type { MiniAppList } from "@sidelight/client";
import type { ReactNode } from "react";
import { appPath } from "../router";
import { useIsAdmin, useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { Row, Section } from "../shell/Section";
import { Link } from "../ui/Link";
import { Loaded } from "../ui/Loaded";
import { Snippet } from "../ui/Snippet";
import { useApps } from "./apps";

const ENTRY = `[apps.finance]
name = "Finance"
url = "https://finance.example.com"`;

export default function AppsPage(): ReactNode {
  const load = useApps();
  const isAdmin = useIsAdmin();
  return (
    <DocumentPage title="Apps" lead="Your own web apps, open beside a chat that can see and operate them.">
      <Loaded load={load} what="apps">
        {(list) => <Sections list={list} />}
      </Loaded>
      {isAdmin ? <Instructions /> : <p className="section-lead">Admins add apps, and choose which groups get them.</p>}
    </DocumentPage>
  );
}

function Instructions(): ReactNode {
  const { configFile } = useSession();
  return (
    <>
      <section className="document-section">
        <header>
          <h2>Add an app</h2>
        </header>
        <p className="section-lead">
          Add an entry to <code>{configFile ?? "sidelight.toml"}</code>. It needs no restart.
        </p>
        <Snippet>{ENTRY}</Snippet>
      </section>
      <section className="document-section">
        <header>
          <h2>Connect it</h2>
        </header>
        <p className="section-lead">
          With this tag in its pages, the agent can read them. For a new app, run <code>sidelight app new DIR</code>.
        </p>
        <Snippet copyLabel="Copy the tag">{`<script src="${document.baseURI}sdk.js"></script>`}</Snippet>
      </section>
    </>
  );
}

function Sections({ list }: { list: MiniAppList }): ReactNode {
  return (
    <>
      {list.problems.length > 0 && (
        <Section title="Refused in your configuration">
          {list.problems.map(({ id, message }, index) => (
            <Row key={index} title={id ?? "The whole file"} detail={message} />
          ))}
        </Section>
      )}
      {list.apps.length > 0 && (
        <Section title="Configured">
          {list.apps.map((app) => (
            <Row
              key={app.id}
              title={app.name}
              detail={app.unavailable ?? (app.sample ? "The built-in sample" : app.url)}
              footnote={app.description}
            >
              <Link to={appPath(app.id)} className="button button-secondary button-sm" aria-label={`Open ${app.name}`}>
                Open
              </Link>
            </Row>
          ))}
        </Section>
      )}
    </>
  );
}
