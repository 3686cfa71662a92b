import type { Profile } from "@sidelight/client";
import { Ellipsis, Link2, Pencil, ScrollText, UserCheck, UserX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatDay, formatMoment } from "../format";
import { navigate } from "../router";
import { useSession } from "../session/session";
import { IconButton } from "../ui/IconButton";
import { Menu, type MenuItem } from "../ui/Menu";
import { canBeDisabled, ROLE_LABELS, WAYS_IN } from "./personRules";
import { adminPath } from "./query";

export type PersonActions = Record<"edit" | "link" | "disable" | "enable", (person: Profile) => void>;

export function PersonRow({ person, actions }: { person: Profile; actions: PersonActions }): ReactNode {
  const ownId = useSession().person.id;
  const [now] = useState(Date.now);
  const { name, email, role, origin, signedInAt } = person;
  const groups = person.groups.join(", ");
  const lastSignIn = signedInAt === undefined ? "Not yet" : formatDay(signedInAt, now);
  const label = `Options for ${name}`;
  return (
    <tr data-disabled={person.disabled || undefined}>
      <th scope="row">
        <div className="person-cell">
          <span className="person-initial" aria-hidden>
            {Array.from(name)[0]}
          </span>
          <div>
            <div className="person-name">
              <button type="button" className="truncate" title={name} onClick={() => actions.edit(person)}>
                {name}
              </button>
              {person.id === ownId && <span className="badge">You</span>}
              {person.disabled && (
                <span className="badge" data-tone="danger">
                  Disabled
                </span>
              )}
            </div>
            {email && <p className="truncate">{email}</p>}
            <p className="truncate narrow-only">{[ROLE_LABELS[role], groups].filter(Boolean).join(" · ")}</p>
            <p className="truncate narrow-only">{`${WAYS_IN[origin]} · ${signedInAt === undefined ? "No sign-in yet" : lastSignIn}`}</p>
          </div>
        </div>
      </th>
      <td className="wide-only">{ROLE_LABELS[role]}</td>
      <td className="wide-only truncate" title={groups}>
        {groups || "–"}
      </td>
      <td className="wide-only">{WAYS_IN[origin]}</td>
      <td className="wide-only" title={signedInAt === undefined ? undefined : formatMoment(signedInAt)}>
        {lastSignIn}
      </td>
      <td className="people-menu">
        <Menu
          label={label}
          align="end"
          items={menuItems(person, ownId, actions)}
          trigger={(props) => <IconButton {...props} label={label} icon={Ellipsis} />}
        />
      </td>
    </tr>
  );
}

function menuItems(person: Profile, ownId: string, actions: PersonActions): MenuItem[] {
  const item = (id: keyof PersonActions, rest: Omit<MenuItem, "id" | "onSelect">): MenuItem => ({
    id,
    onSelect: () => actions[id](person),
    ...rest,
  });
  const showAudit = (): void => navigate(adminPath("audit", { person: person.id }));
  const items = [item("edit", { label: "Edit", icon: Pencil })];
  if (person.origin === "invitation" && !person.disabled)
    items.push(item("link", { label: "New sign-in link", detail: "Replaces any that is unused", icon: Link2 }));
  items.push({ id: "audit", label: "Show in the audit log", icon: ScrollText, onSelect: showAudit });
  if (person.disabled) items.push(item("enable", { label: "Enable", icon: UserCheck, separated: true }));
  else if (canBeDisabled(person, ownId))
    items.push(item("disable", { label: "Disable", icon: UserX, danger: true, separated: true }));
  return items;
}
