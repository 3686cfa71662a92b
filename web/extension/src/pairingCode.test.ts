import { expect, it } from "vitest";
import { seeded } from "../../frames/src/charts/seeded.testing";
import { readPairingCode } from "./pairingCode";

const chatUrl = "https://chat.example/~team/";
const codeFor = (url: string) => `sl1.${Buffer.from(url).toString("base64url")}.-bC3_efghijklmnopqrstuv-`;
const code = codeFor(chatUrl);

it("reads a code however it was broken and quoted", () => {
  const gaps = [" ", "\n", "\r\n", "\t", "\u00a0", "\u200b", "\u00ad"];
  const wraps = [
    ["", ""],
    ['"', '"'],
    ["“", "”."],
    ["```\n", "\n```"],
    ["<", ">"],
    ["> '", "'\n"],
  ];
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const broken = [...code].map((char) => (random(10) ? char : char + gaps[random(gaps.length)])).join("");
    expect(readPairingCode(wraps[random(wraps.length)].join(broken)), `seed ${seed}`).toEqual({ code, chatUrl });
  }
});

it.each([
  "",
  "sl1..",
  "sl1.a.secret",
  "sl1._-8.secret",
  code.slice(1),
  code.replace("sl1", "sl2"),
  code.slice(0, code.lastIndexOf(".") + 1),
  `${code} ${code}`,
  ...[
    "javascript:alert(1)//",
    "ws://a.example/",
    "https://a.example/x",
    "https://me@a.example/",
    "https://a.example/?/",
    "https://a.example/#",
  ].map(codeFor),
])("refuses %j", (pasted) => expect(readPairingCode(pasted)).toBeUndefined());

it("gives nothing or a plain web address for a damaged code", () => {
  const random = seeded(2);
  for (let round = 0; round < 3000; round++) {
    const at = random(code.length);
    const read = readPairingCode(code.slice(0, at) + String.fromCharCode(random(128)) + code.slice(at + random(4)));
    if (read) expect(read.chatUrl).toMatch(/^https?:\/\/[^/@?#]+\/([^?#]*\/)?$/);
  }
});
