import { describe, expect, it } from "vitest";
import { seeded } from "../../frames/src/charts/seeded.testing";
import { isOffLimits, matchPattern, readSite } from "./sites";

describe("isOffLimits", () => {
  const rules = [
    { host: "bank.example", subdomains: true },
    { host: "127.0.0.1", port: 7410, subdomains: false },
    { host: "[::1]", port: 80, subdomains: false },
  ];
  const judge = (address: string) => isOffLimits(address, rules, "https://chat.example./sidelight/");

  it.each([
    "https://bank.example",
    "http://WWW.Bank.Example..:8080/x",
    "https://bank。example",
    "https://shop.example@bank.example",
    "http://2130706433:7410",
    "http://[0:0:0:0:0:0:0:1]/",
    "https://chat.example/elsewhere",
    "http://chat.example.:443",
    "chrome://settings",
    "file:///tmp/a",
    "about:blank",
    "blob:https://shop.example/1",
    "view-source:https://shop.example",
    "",
  ])("covers %s", (address) => expect(judge(address)).toBe(true));

  it.each([
    "https://notbank.example",
    "https://bank.example.com",
    "https://bank.example@shop.example",
    "http://127.0.0.1:7411",
    "https://[::1]/",
    "https://a.chat.example",
    "https://chat.example:8443",
  ])("leaves %s", (address) => expect(judge(address)).toBe(false));

  it("covers everything while there is no pairing", () => {
    expect(isOffLimits("https://shop.example", [], "")).toBe(true);
  });
});

describe("readSite", () => {
  it.each([
    [" Example.com/cart?x=1 ", "https://example.com", "https://example.com:443/*"],
    ["example.com:8443", "https://example.com:8443", "https://example.com:8443/*"],
    ["http://example.com:80", "http://example.com", "http://example.com:80/*"],
    ["localhost:3000", "http://localhost:3000", "http://localhost:3000/*"],
    ["[::1]:3000/x", "http://[::1]:3000", "http://[::1]:3000/*"],
    ["https://localhost", "https://localhost", "https://localhost:443/*"],
    ["bücher.example", "https://xn--bcher-kva.example", "https://xn--bcher-kva.example:443/*"],
  ])("reads %s", (typed, origin, pattern) => {
    expect([readSite(typed), matchPattern(origin)]).toEqual([origin, pattern]);
  });

  it.each([
    "",
    "*",
    "*.example.com",
    "https://%2a.com",
    "<all_urls>",
    "a b",
    "ftp://a.com",
    "mailto:a@b.com",
    "a.com@b.com",
  ])("refuses %j", (typed) => expect(readSite(typed)).toBeUndefined());

  it("gives only origins that read the same again, and whose pattern has no wildcard but the path", () => {
    const pieces = [
      "http://",
      "https://",
      "a",
      "b.c",
      ".",
      ":",
      "80",
      "443",
      "*",
      "/",
      "@",
      "%2A",
      "é",
      "localhost",
      "\\",
      "?",
    ];
    const random = seeded(1);
    const origins = Array.from({ length: 5000 }, () =>
      readSite(Array.from({ length: 1 + random(6) }, () => pieces[random(pieces.length)]).join("")),
    ).filter((origin) => origin !== undefined);
    expect(origins.length).toBeGreaterThan(500);
    for (const origin of origins) {
      expect(readSite(origin)).toBe(origin);
      expect(matchPattern(origin)).toMatch(/^https?:\/\/[^*/@]+:\d+\/\*$/);
    }
  });
});
