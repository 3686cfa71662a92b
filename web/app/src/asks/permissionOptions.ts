import type { PermissionKind, PermissionOption } from "@sidelight/client";

const ORDER: PermissionKind[] = ["rejectOnce", "rejectAlways", "allowAlways", "allowOnce"];

export interface ArrangedOptions {
  /** In the order of an approval's buttons, whatever the agent's was. */
  options: PermissionOption[];
  /** The one that Escape gives. Never one that the agent would remember. */
  safe: PermissionOption | undefined;
  primary: PermissionOption | undefined;
}

export function arrange(offered: PermissionOption[]): ArrangedOptions {
  return {
    options: offered.toSorted((left, right) => ORDER.indexOf(left.kind) - ORDER.indexOf(right.kind)),
    safe: offered.find(({ kind }) => kind === "rejectOnce"),
    primary: offered.find(({ kind }) => kind === "allowOnce"),
  };
}
