import { expect, it } from "vitest";
import { diagnose, type Evidence } from "./diagnosis";

const FINDINGS = [
  { code: "no_script", message: "No script.", blocking: false },
  { code: "cookie_sign_in", message: "A cookie.", blocking: false },
  { code: "forbids_framing", message: "A header.", blocking: true },
  { code: "toString", message: "From a newer server.", blocking: false },
];

const everyCase: Evidence[] = Array.from({ length: 2 ** FINDINGS.length }, (_, mask) =>
  FINDINGS.filter((_, index) => mask & (1 << index)),
).flatMap((findings) =>
  (["connecting", "ready", "unreachable"] as const).flatMap((phase) =>
    [false, true].flatMap((loaded) =>
      [true, phase === "ready"].map((hasConnected) => ({ findings, phase, loaded, hasConnected })),
    ),
  ),
);

it("covers only an app that has never connected, and only for a blocking finding", () => {
  const covered = everyCase.filter((evidence) => diagnose("Shop", evidence).some(({ covers }) => covers));
  expect(covered.length).toBeGreaterThan(0);
  for (const { hasConnected, findings } of covered) {
    expect(hasConnected).toBe(false);
    expect(findings.some(({ blocking }) => blocking)).toBe(true);
  }
});

it("always has something to say once the handshake is overdue", () => {
  for (const evidence of everyCase.filter(({ phase }) => phase === "unreachable"))
    expect(diagnose("Shop", evidence).at(-1)?.title).toMatch(/^Shop [a-z ]+$/);
});

it("says nothing of a connected app, but that it signs in by cookie", () => {
  const codes = everyCase
    .filter(({ phase }) => phase === "ready")
    .flatMap((evidence) => diagnose("Shop", evidence).map(({ code }) => code));
  expect(new Set(codes)).toEqual(new Set(["cookie_sign_in"]));
});

it("gives an app with no script tag until the deadline, as its SDK may be bundled", () => {
  const evidence = { findings: FINDINGS.slice(0, 1), loaded: true, hasConnected: false };
  expect(diagnose("Shop", { ...evidence, phase: "connecting" })).toEqual([]);
  expect(diagnose("Shop", { ...evidence, phase: "unreachable" })).toMatchObject([{ code: "no_script", covers: false }]);
});
