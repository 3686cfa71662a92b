import type { PersonList, PersonOrigin, PersonRole, Profile } from "@sidelight/client";

export const ROLE_LABELS: Record<PersonRole, string> = { admin: "Admin", member: "Member" };

export const WAYS_IN: Record<PersonOrigin, string> = {
  owner: "Owner’s token",
  provider: "Single sign-on",
  invitation: "Invitation link",
};

/** Why the name, email and groups cannot be changed here, if they cannot. */
export function whyDetailsAreFixed({ origin }: Profile): string | undefined {
  if (origin === "owner") return "The owner may use everything. The name is under [owner] in the configuration file.";
  if (origin === "provider") return "The name, email and groups come from the identity provider, at each sign-in.";
  return undefined;
}

export function whyRoleIsFixed(person: Profile, list: PersonList, ownId: string): string | undefined {
  if (person.origin === "owner") return "The owner is always an admin.";
  if (person.origin === "provider" && list.providerSetsRoles)
    return "The role follows their groups at the identity provider (oidc.admin_groups).";
  return person.id === ownId ? "You cannot end your own role. Ask another admin." : undefined;
}

export function canBeDisabled(person: Profile, ownId: string): boolean {
  return person.origin !== "owner" && person.id !== ownId;
}
