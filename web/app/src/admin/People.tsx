import type { Invitation, PersonList, Profile } from "@sidelight/client";
import { UserPlus } from "lucide-react";
import { type ReactNode, type RefObject, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { FilterBox } from "../ui/FilterBox";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { toastOnFailure } from "../ui/toast";
import { useLoad } from "../ui/useLoad";
import { InvitationLink, linkTitle } from "./InvitationLink";
import { loadPeople } from "./loadPeople";
import { PeopleTable } from "./PeopleTable";
import { PersonDialog } from "./PersonDialog";
import type { PersonActions } from "./PersonRow";

type Open =
  | { kind: "form"; person: Profile | undefined; list: PersonList }
  | { kind: "disable"; person: Profile }
  | { kind: "link"; invitation: Invitation };

export function People({ scroller }: { scroller: RefObject<HTMLElement | null> }): ReactNode {
  const people = useLoad(loadPeople);
  const [query, setQuery] = useState("");
  const [open, setOpen] = useState<Open>();
  const [needsLink, setNeedsLink] = useState<Profile>();
  const close = (): void => setOpen(undefined);

  function openForm(person?: Profile): void {
    if (people.value) setOpen({ kind: "form", person, list: people.value });
  }

  function showLink(invitation: Invitation): void {
    setOpen({ kind: "link", invitation });
    setNeedsLink(undefined);
  }

  async function setDisabled(person: Profile, disabled: boolean): Promise<void> {
    await api.changePerson(person.id, { disabled });
    setNeedsLink(!disabled && person.origin === "invitation" ? person : undefined);
    people.reload();
  }

  const actions: PersonActions = {
    edit: openForm,
    link: (person) => toastOnFailure(api.inviteAgain(person.id).then(showLink)),
    disable: (person) => setOpen({ kind: "disable", person }),
    enable: (person) => toastOnFailure(setDisabled(person, false)),
  };

  return (
    <>
      <Loaded load={people} what="people">
        {(list) => (
          <>
            <div className="admin-toolbar">
              <FilterBox label="Search people" value={query} onChange={setQuery} />
              <Button variant="primary" icon={UserPlus} onClick={() => openForm()}>
                Invite
              </Button>
            </div>
            {needsLink && (
              <Notice
                action={
                  <Button size="sm" onClick={() => actions.link(needsLink)}>
                    Make a new link
                  </Button>
                }
              >
                <strong>{needsLink.name}</strong> is enabled, and needs a new link to sign in.
              </Notice>
            )}
            <PeopleTable people={list.people} query={query} actions={actions} scroller={scroller} />
          </>
        )}
      </Loaded>
      {open?.kind === "form" && (
        <PersonDialog person={open.person} list={open.list} onChanged={people.reload} onClose={close} />
      )}
      {open?.kind === "link" && (
        <Dialog title={linkTitle(open.invitation)} kind="list" guarded onClose={close}>
          <InvitationLink invitation={open.invitation} onClose={close} />
        </Dialog>
      )}
      {open?.kind === "disable" && (
        <ConfirmDialog
          title="Disable this person?"
          verb="Disable"
          onConfirm={() => setDisabled(open.person, true)}
          onClose={close}
        >
          <strong>{open.person.name}</strong> is signed out everywhere at once. Their running turns stop, and their
          tokens, paired browsers and unused links end for good. Their threads are kept, and you can enable them again.
        </ConfirmDialog>
      )}
    </>
  );
}
