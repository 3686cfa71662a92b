import { expect, test } from "vitest";
import { downloadsIn, fileName } from "./downloads";

test.each([
  ["file:///reports/Q1%20caf%C3%A9.csv?v=2#top", "Q1 café.csv"],
  ["file:///100%.txt", "100%.txt"],
  ["file:///a/..%5C..%5Cboot.ini", "boot.ini"],
  ["file:///.bashrc", "bashrc"],
  ["file:///photo\u202Egnp.exe", "photognp.exe"],
  ['a<b>:"c"|*.txt. ', "a_b___c___.txt"],
  [`${"x".repeat(500)}.pdf`, `${"x".repeat(116)}.pdf`],
  ["ui://folder/", "download"],
])("%s is saved as %s", (uri, name) => {
  expect(fileName(uri)).toBe(name);
});

test("a link to the web is not fetched, and a file is never of a type that runs", async () => {
  const contents = [
    { uri: "https://a.example/x.zip" },
    { resource: { uri: "a.html", mimeType: "text/html", text: "<p>" } },
  ];
  const [link, file] = await downloadsIn(contents, () => Promise.reject(new Error("fetched")));
  expect(link).toEqual(new URL("https://a.example/x.zip"));
  expect(file).toMatchObject({ name: "a.html", type: "application/octet-stream" });
});
