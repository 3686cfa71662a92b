import type { PermissionKind } from "@sidelight/client";
import { expect, it } from "vitest";
import { arrange } from "./permissionOptions";

const offer = (...kinds: PermissionKind[]) => kinds.map((kind, at) => ({ optionId: String(at), name: "Yes", kind }));

it("goes by each option's kind, and keeps several of one kind in the agent's order", () => {
  const { options, safe, primary } = arrange(
    offer("allowAlways", "allowOnce", "allowAlways", "rejectOnce", "rejectOnce"),
  );
  expect(options.map(({ optionId }) => optionId)).toEqual(["3", "4", "0", "2", "1"]);
  expect([safe?.optionId, primary?.optionId]).toEqual(["3", "1"]);
});

it("makes nothing that is remembered the safe or the primary choice", () => {
  expect(arrange(offer("allowAlways", "rejectAlways"))).toMatchObject({ safe: undefined, primary: undefined });
});
