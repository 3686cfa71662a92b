import type { Invitation, PersonList, PersonRole, Profile } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { Facts } from "./Facts";
import { GroupChoices } from "./GroupChoices";
import { InvitationLink, linkTitle } from "./InvitationLink";
import { draftOf, type PersonDraft, patchBetween } from "./personDraft";
import { ROLE_LABELS, whyDetailsAreFixed, whyRoleIsFixed } from "./personRules";

const ROLE_HINTS: Record<PersonRole, string> = {
  member: "Uses what their groups allow.",
  admin: "Also manages people and agents, and reads usage and the audit log.",
};

interface PersonDialogProps {
  /** Without one, it invites a new person. */
  person: Profile | undefined;
  list: PersonList;
  onChanged: () => void;
  onClose: () => void;
}

export function PersonDialog({ person, list, onChanged, onClose }: PersonDialogProps): ReactNode {
  const session = useSession();
  const [draft, setDraft] = useState(() => draftOf(person));
  const [invitation, setInvitation] = useState<Invitation>();
  const { busy, problem, run } = useAction();
  const edit = (change: Partial<PersonDraft>): void => setDraft({ ...draft, ...change });
  const patch = patchBetween(draftOf(person), draft);
  const isChanged = Object.keys(patch).length > 0;
  const detailsFixed = person && whyDetailsAreFixed(person);
  const roleFixed = person && whyRoleIsFixed(person, list, session.person.id);

  async function save(): Promise<void> {
    if (person) await api.changePerson(person.id, patch).then(onClose);
    else setInvitation(await api.invite({ ...patch, name: draft.name }));
    onChanged();
  }

  if (invitation) {
    return (
      <Dialog title={linkTitle(invitation)} kind="list" guarded onClose={onClose}>
        <InvitationLink invitation={invitation} onClose={onClose} />
      </Dialog>
    );
  }
  return (
    <Dialog title={person ? "Edit person" : "Invite a person"} guarded={isChanged} onClose={onClose}>
      {!person && <p className="dialog-text">You get a sign-in link to send them yourself.</p>}
      <form
        className="form person-form"
        onSubmit={(event) => {
          event.preventDefault();
          run(save);
        }}
      >
        {detailsFixed ? (
          <div className="person-facts">
            <Facts facts={{ Name: person.name, Email: person.email, Groups: person.groups.join(", ") }} />
            <p className="field-hint">{detailsFixed}</p>
          </div>
        ) : (
          <>
            <Field label="Name">
              {(control) => (
                <input
                  {...control}
                  autoComplete="off"
                  value={draft.name}
                  onChange={(event) => edit({ name: event.target.value })}
                />
              )}
            </Field>
            <Field label="Email" note="Optional">
              {(control) => (
                <input
                  {...control}
                  inputMode="email"
                  autoComplete="off"
                  spellCheck={false}
                  value={draft.email}
                  onChange={(event) => edit({ email: event.target.value })}
                />
              )}
            </Field>
            <GroupChoices
              offered={[...new Set([...list.groups, ...(person?.groups ?? [])])]}
              chosen={draft.groups}
              onChange={(groups) => edit({ groups })}
            />
          </>
        )}
        <Field label="Role" hint={roleFixed ?? ROLE_HINTS[draft.role]}>
          {(control) => (
            <select
              {...control}
              disabled={roleFixed !== undefined}
              value={draft.role}
              onChange={(event) => edit({ role: event.target.value as PersonRole })}
            >
              <option value="member">{ROLE_LABELS.member}</option>
              <option value="admin">{ROLE_LABELS.admin}</option>
            </select>
          )}
        </Field>
        {person && session.credits && (
          <Field label="Budget" note="Credits for each period" hint="Leave it empty for the configured amount.">
            {(control) => (
              <input
                {...control}
                type="number"
                min={0}
                step="any"
                value={draft.budget}
                onChange={(event) => edit({ budget: event.target.value })}
              />
            )}
          </Field>
        )}
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={person ? !isChanged : !draft.name.trim()}>
            {person ? "Save" : "Make link"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
