import type { Profile } from "@sidelight/client";
import { type ReactNode, type RefObject, useState } from "react";
import { formatCount } from "../format";
import { matching } from "../ui/FilterBox";
import { LoadMore } from "../ui/LoadMore";
import { type PersonActions, PersonRow } from "./PersonRow";
import { ROLE_LABELS, WAYS_IN } from "./personRules";

const ROWS_AT_ONCE = 50;

interface PeopleTableProps {
  people: Profile[];
  query: string;
  actions: PersonActions;
  scroller: RefObject<HTMLElement | null>;
}

/** Searches everyone, and draws rows only as they are scrolled to. */
export function PeopleTable({ people, query, actions, scroller }: PeopleTableProps): ReactNode {
  const [drawn, setDrawn] = useState({ query, count: ROWS_AT_ONCE });
  const count = drawn.query === query ? drawn.count : ROWS_AT_ONCE;
  const found = matching(people, query, searchTexts);
  const total = `${formatCount(people.length)} ${people.length === 1 ? "person" : "people"}`;
  return (
    <div>
      <p className="admin-caption" role="status">
        {query.trim() ? `${formatCount(found.length)} of ${total}` : total}
      </p>
      <div className="card">
        {found.length === 0 ? (
          <p className="list-note">Nobody matches. Try a name, an email address, a group, a role or “disabled”.</p>
        ) : (
          <table className="admin-table people-table" aria-label="People">
            <thead>
              <tr>
                <th>Name</th>
                <th className="wide-only people-role">Role</th>
                <th className="wide-only people-groups">Groups</th>
                <th className="wide-only people-way">Signs in with</th>
                <th className="wide-only people-last">Last sign-in</th>
                <th className="people-menu">
                  <span className="visually-hidden">Options</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {found.slice(0, count).map((person) => (
                <PersonRow key={person.id} person={person} actions={actions} />
              ))}
            </tbody>
          </table>
        )}
        {people.length === 1 && found.length === 1 && (
          <p className="list-note admin-card-foot">
            Only you so far. Invite someone with a link, or add <code>[oidc]</code> to the configuration file so that
            people sign in with your identity provider.
          </p>
        )}
      </div>
      {found.length > count && (
        <LoadMore
          key={count}
          label="Show more people"
          scroller={scroller}
          load={() => Promise.resolve(setDrawn({ query, count: count + ROWS_AT_ONCE }))}
        />
      )}
    </div>
  );
}

function searchTexts({ name, email, role, groups, origin, disabled }: Profile): string[] {
  return [name, email, ROLE_LABELS[role], ...groups, WAYS_IN[origin], disabled ? "disabled" : ""];
}
