import type { ConnectionList } from "@sidelight/client";
import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useIsAdmin, useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { useSourceList } from "../ui/useSourceList";
import { AddServerDialog } from "./AddServerDialog";
import "./connections.css";
import { connections } from "./connections";
import { ImportGuide } from "./ImportGuide";
import { ServerCard } from "./ServerCard";

export default function ConnectionsPage(): ReactNode {
  const load = useSourceList(connections);
  const [adding, setAdding] = useState(false);

  useEffect(() => void connections.refresh(), []);

  const add = useSession().abilities.ownServers && (
    <Button size="sm" icon={Plus} onClick={() => setAdding(true)}>
      Add a remote server
    </Button>
  );

  return (
    <DocumentPage title="Connections" lead="MCP servers give your agents tools, and their apps appear in the chat.">
      <Loaded load={load} what="connections">
        {(list) => <Sections list={list} add={add} />}
      </Loaded>
      {adding && <AddServerDialog onClose={() => setAdding(false)} />}
    </DocumentPage>
  );
}

function Sections({ list, add }: { list: ConnectionList; add: ReactNode }): ReactNode {
  const isAdmin = useIsAdmin();
  const advice = add ? "Add one by its URL, or ask an admin." : "Your groups have none. Ask an admin if you need one.";
  return (
    <>
      <section className="document-section">
        <header>
          <h2>Servers</h2>
          {add}
        </header>
        <div className="servers">
          {list.connections.map((server) => (
            <ServerCard key={server.id} server={server} />
          ))}
          {list.connections.length === 0 && (
            <div className="card">
              <Row
                title="No servers yet"
                detail={isAdmin && add ? "Use those that you have set up elsewhere, or add one by its URL." : advice}
              />
            </div>
          )}
        </div>
      </section>
      {isAdmin && list.skipped.length > 0 && (
        <Section title="Skipped in your configuration">
          {list.skipped.map(({ file, name, reason }, index) => (
            <Row key={index} title={name ?? "The whole file"} detail={reason} footnote={`In ${file}`} />
          ))}
        </Section>
      )}
      {isAdmin && (
        <Section title="Use the servers that you already have">
          <ImportGuide />
        </Section>
      )}
    </>
  );
}
