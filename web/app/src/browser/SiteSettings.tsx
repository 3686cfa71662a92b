import { type ReactNode, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { allowances, revokeAllowance } from "../settings/allowances";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import { useAction } from "../ui/useAction";
import { useSourceList } from "../ui/useSourceList";
import "./settings.css";

export function SiteSettings(): ReactNode {
  const load = useSourceList(allowances);
  return (
    <Section
      title="Sites that allow clicks and typing"
      lead="Ordinary clicks and typing go unasked on these sites, in any thread. Steps that submit, pay, delete or enter a password still ask, and the site must still be granted in the extension."
    >
      <Loaded load={load} what="sites">
        {({ sites }) => (
          <>
            {sites.map(({ tool, origin, createdAt }) => (
              <Row key={tool} title={origin} detail={`Allowed since ${formatMoment(createdAt)}`}>
                <Button size="sm" aria-label={`Revoke ${origin}`} onClick={() => revokeAllowance(tool)}>
                  Revoke
                </Button>
              </Row>
            ))}
            <AddSite />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function AddSite(): ReactNode {
  const [site, setSite] = useState("");
  const { busy, problem, run, clear } = useAction();

  async function add(): Promise<void> {
    await api.allowSite({ site });
    setSite("");
    await allowances.refresh();
  }

  return (
    <form
      className="section-row add-site"
      onSubmit={(event) => {
        event.preventDefault();
        run(add);
      }}
    >
      <Field label="Site" problem={problem}>
        {(control) => (
          <div>
            <input
              {...control}
              placeholder="https://example.com"
              inputMode="url"
              autoCapitalize="none"
              autoComplete="off"
              spellCheck={false}
              value={site}
              onChange={(event) => {
                setSite(event.target.value);
                clear();
              }}
            />
            <Button type="submit" busy={busy} disabled={!site.trim()}>
              Allow site
            </Button>
          </div>
        )}
      </Field>
    </form>
  );
}
