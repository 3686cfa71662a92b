import { expect, it } from "vitest";
import { folderName, isAllowed, parentWithin } from "./paths";

it("names a folder by its last part", () => {
  expect(["/srv/code", "/srv/a\\b/", "/", "C:\\code\\app"].map(folderName)).toEqual(["code", "a\\b", "/", "app"]);
});

it("does not take a longer name for a folder inside", () => {
  const allowed = ["/srv/code", "/srv/code/app", "/srv/code2", "/srv"].map((path) => isAllowed(path, ["/srv/code"]));
  expect(allowed).toEqual([true, true, false, false]);
});

it("goes up no further than the allowed folders", () => {
  expect(parentWithin("/srv/code/app", ["/srv/code"])).toBe("/srv/code");
  expect(parentWithin("/srv/code", ["/srv/code"])).toBeUndefined();
  expect(parentWithin("/srv", ["/"])).toBe("/");
  expect(parentWithin("/", ["/"])).toBeUndefined();
  expect(parentWithin("C:\\code", ["C:\\"])).toBe("C:\\");
});
