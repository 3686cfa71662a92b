import { expect, it } from "vitest";
import { cautionsAbout, pageAt, splitAtHost } from "./address";

it.each([
  ["https://Pay.Example.com:8443/a?b#c", ["https://", "pay.example.com:8443", "/a?b#c"], []],
  ["https://bank.test@other.test/bank.test", ["https://bank.test@", "other.test", "/bank.test"], ["before the @"]],
  ["https://a.test:x@a.test", ["https://a.test:x@", "a.test", "/"], ["before the @"]],
  ["https://bаnk.test", ["https://", "xn--bnk-6cd.test", "/"], ["another alphabet"]],
  ["http://127.0.0.1.test", ["http://", "127.0.0.1.test", "/"], ["not encrypted"]],
  ["http://127.0.0.1:9/", ["http://", "127.0.0.1:9", "/"], []],
])("picks out the host of %s", (address, parts, cautions) => {
  const url = new URL(address);
  expect(splitAtHost(url)).toEqual(parts);
  expect(cautionsAbout(url)).toEqual(cautions.map((words) => expect.stringContaining(words)));
});

it.each(["javascript:alert(1)", "data:text/html,a", "file:///a", "/settings", ""])(
  "offers no page at %j",
  (address) => {
    expect(pageAt(address)).toBeUndefined();
  },
);
