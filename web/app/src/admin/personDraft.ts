import type { PersonPatch, Profile } from "@sidelight/client";

export type PersonDraft = Pick<Profile, "name" | "email" | "role" | "groups"> & { budget: string };

export function draftOf(person: Profile | undefined): PersonDraft {
  const { name = "", email = "", role = "member", groups = [], budget = "" } = person ?? {};
  return { name, email, role, groups, budget: String(budget) };
}

/** Only what changed, because the server refuses a field that is not an admin's to set. */
export function patchBetween(before: PersonDraft, after: PersonDraft): PersonPatch {
  const patch: PersonPatch = {};
  if (after.name !== before.name) patch.name = after.name;
  if (after.email !== before.email) patch.email = after.email;
  if (after.role !== before.role) patch.role = after.role;
  if (after.groups.toSorted().join("\n") !== before.groups.toSorted().join("\n")) patch.groups = after.groups;
  if (after.budget === before.budget) return patch;
  return after.budget === "" ? { ...patch, usualBudget: true } : { ...patch, budget: Number(after.budget) };
}
