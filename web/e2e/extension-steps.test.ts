import type { Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { type Acted, answerAsk, begin, openAsk, outcome, until } from "./extension/calls.ts";
import { CARD, type Sites, startSites } from "./extension/pages.ts";
import { act, allowSite, Extension, newThread } from "./support/extension.ts";
import { Server } from "./support/index.ts";

let host: { server: Server };
let extension: Extension;
let sites: Sites;
let thread: string;

beforeAll(async () => {
  sites = await startSites();
  host = { server: await Server.start({ config: '[browser]\nblocked_hosts = ["blocked.localhost"]\n' }) };
  extension = await Extension.start(host, { flags: ["--enable-features=WebMCP"] });
  await extension.pair();
  for (const origin of [sites.home, sites.partner]) {
    await extension.grant(origin);
    await allowSite(host, origin);
  }
  await extension.closePanel();
  thread = await newThread(host);
});
afterAll(() => Promise.all([extension?.stop(), host?.server.stop(), sites?.stop()]));
beforeEach(() => void (sites.notes.length = 0));

function attempt(...steps: object[]): Promise<Acted> {
  return act(host, thread, steps.length === 1 ? (steps[0] as object) : steps, undefined, { answer: "allow" });
}

async function run(...steps: object[]): Promise<string> {
  const { state, text } = await attempt(...steps);
  expect(state, text).toBe("done");
  return text;
}

async function failure(step: object): Promise<string> {
  const { state, text } = await attempt(step);
  expect(state, text).not.toBe("done");
  return text;
}

async function visit(path: string): Promise<Page> {
  await run({ type: "navigate", url: sites.home + path });
  return until("the tab", () => extension.context.pages().findLast((page) => page.url() === sites.home + path));
}

/** The first ref after those words. */
function refAfter(text: string, words: string): string {
  expect(text).toContain(words);
  return /\[([a-z]+\d+)\]/.exec(text.slice(text.indexOf(words)))?.[1] ?? "";
}

/** The site that the step asks for, which is then refused. */
async function wantedSite(step: object): Promise<string | false> {
  const call = await begin(host, thread, step);
  const ask = await openAsk(host, thread);
  await answerAsk(host, ask, "deny");
  expect((await outcome(host, thread, call)).text).toContain("HOST_PERMISSION_REQUIRED");
  return ask.kind === "grant" && ask.origin;
}

async function screenshotColours(page: Page): Promise<{ red: number; blue: number; grey: number }> {
  const { steps, text } = await attempt({ type: "screenshot" });
  expect(steps[0]?.screenshot, text).toBeDefined();
  const address = `${host.server.url}/api/threads/${thread}/blobs/${steps[0]?.screenshot?.hash}`;
  const jpeg = await (await fetch(address, { headers: { authorization: `Bearer ${host.server.token}` } })).text();
  return page.evaluate(async (jpeg) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${jpeg}`)).blob());
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    pen.drawImage(picture, 0, 0);
    const { data } = pen.getImageData(0, 0, picture.width, picture.height);
    const counts = { red: 0, blue: 0, grey: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red = 0, green = 0, blue = 0] = data.subarray(at, at + 3);
      if (red > green + 120) counts.red++;
      if (blue > green + 120) counts.blue++;
      if ([red, green, blue].every((value) => Math.abs(value - 128) < 4)) counts.grey++;
    }
    return counts;
  }, jpeg);
}

const click = (selector: string): object => ({ type: "click", selector });
const fill = (selector: string, value: string): object => ({ type: "fill_field", selector, value });
const press = (key: string, selector?: string): object => ({ type: "press_key", key, selector });

describe("reading", () => {
  test("an outline gives what can be seen, in order, with refs that stay", async () => {
    await visit("/article");
    const outline = await run({ type: "outline" });
    expect(outline.replace(/\[[a-z]+\d+\]/g, "[]")).toContain(
      [
        `"Field notes" ${sites.home}/article`,
        "banner []",
        "  Masthead",
        'navigation "Site" []',
        '  link "Form" []',
        "main []",
        "  # Herons []",
        '  They wade, see link "more" [] .',
        `  ${"Slow water. ".repeat(40).slice(0, 199)}… []`,
        '  table "Counts" []',
        "    Counts",
        "    Place | Birds",
        "    Weir | 3",
        '  checkbox "Ringed" checked []',
        '  button "Diet" collapsed []',
        "complementary []",
        "  Advert",
      ].join("\n"),
    );
    expect(await run({ type: "extract", ref: refAfter(outline, "…"), label: "Habitat" })).toMatch(
      /Habitat: Slow.*The end\./,
    );
    expect(refAfter(await run({ type: "find", text: "RINGED" }), "checkbox")).toBe(refAfter(outline, "checkbox"));

    const text = await run({ type: "summarize_visible_text" });
    expect(text).toMatch(/Masthead\nForm\nHerons\nThey wade, see more\.\n[^]*Weir \| 3[^]*Advert/);
    expect(text + (await run({ type: "find", text: "unseen" }))).not.toMatch(/unseen-\d/);
    expect(await run({ type: "summarize_visible_text", filter: "no_nav" })).not.toMatch(/Masthead|Form|Advert/);
    expect(await run({ type: "summarize_visible_text", filter: "no_ads" })).toMatch(/Masthead(?![^]*Advert)/);
    expect(await run({ type: "read_dom", selector: "main" })).toMatch(/<p hidden>unseen-2<\/p>(?![^]*unseen-[89])/);
  });

  test("a ref fails once its element or its document has gone", async () => {
    const page = await visit("/article");
    const outline = await run({ type: "outline" });
    await page.evaluate("document.querySelector('nav').remove()");
    expect(await failure({ type: "extract", ref: refAfter(outline, "link") })).toMatch(/SELECTOR_NOT_FOUND.*stale/s);
    await page.reload();
    await run({ type: "outline" });
    expect(await failure({ type: "extract", ref: refAfter(outline, "main") })).toMatch(/SELECTOR_NOT_FOUND.*stale/s);
    expect(await failure({ type: "extract", selector: "a:contains(x)" })).toContain("not a valid CSS selector");
  });

  test("a long page comes in pages that miss nothing, and its end is reached by find", async () => {
    await visit("/long");
    const rows: number[] = [];
    for (let page = 1, hasMore = true; hasMore; page++) {
      const text = await run({ type: "outline", page });
      expect(text.length).toBeLessThan(12_500);
      rows.push(...[...text.matchAll(/Row (\d+) \| button/g)].map(([, row]) => Number(row)));
      hasMore = text.includes(`"page": ${page + 1}`);
    }
    expect(rows).toEqual(Array.from({ length: 1500 }, (_, row) => row));
    expect(await failure({ type: "outline", page: 99 })).toContain("There is no page 99");

    await run({ type: "click", ref: refAfter(await run({ type: "find", text: "Row 1499" }), "Row 1499") });
    expect(sites.notes).toEqual(["row 1499"]);
    const section = await run({ type: "outline", ref: refAfter(await run({ type: "find", text: "Appendix" }), "##") });
    expect(section).toMatch(/Appendix.*\nLast words(?![^]*Index)/);
  });

  test("a component with many slotted fields is read to its end", async () => {
    await visit("/slotted");
    expect(await run({ type: "find", text: "Last words" })).toContain("1 match.\nLast words");
  });

  test("no reader shows a secret, even after the page has revealed it", async () => {
    const page = await visit("/secrets");
    await run({ type: "outline" }, click("button"));
    const text = await run(
      { type: "outline" },
      { type: "summarize_visible_text" },
      { type: "read_dom", selector: "html" },
      { type: "find", text: "e" },
      ...["#word", "textarea", "p"].map((selector) => ({ type: "extract", selector })),
      click("body > button"),
      fill("#word", "swordfish"),
      fill("textarea", CARD),
    );
    expect(text.replaceAll("4242 4242 4242 4241", "")).not.toMatch(/hunter2|swordfish|913377|7319|tok-5150|4242/);
    for (const shown of ['"Town" = "Leith"', '"CVC" = [hidden]', "Parcel 4242", '"Card [card number]"']) {
      expect(text).toContain(shown);
    }
    expect(await run({ type: "find", text: "sword" })).toContain("No match");
    expect(await failure({ type: "extract", selector: "[v\\61lue^=h]" })).toContain("could spell out a secret");
    const { red, grey } = await screenshotColours(page);
    expect([red, grey > 4000]).toEqual([0, true]);
  });

  test("a secret stays masked in pieces, in copies and in an address, and other numbers do not", async () => {
    await visit("/checkout");
    expect(await run({ type: "read_dom", selector: "table" })).not.toContain("[card number]");
    for (const selector of ["[value='7319']", "[value='1']", "[data-copy^=h]"]) {
      expect(await failure({ type: "extract", selector })).toContain("could spell out a secret");
    }
    const text = await run(
      { type: "outline" },
      { type: "find", text: "5" },
      { type: "extract", selector: "#face > div" },
      { type: "read_dom", selector: "#face > :last-child" },
      { type: "read_dom", selector: "body" },
      { type: "call_page_tool", name: "state", arguments: {} },
      click("#go"),
      { type: "list_tabs" },
    );
    expect(text.match(/hunter2|sword.fish|(?<!\d)(5555|4444|4012|8888|80417|7319|4242)(?!\d)/g)).toBeNull();
    expect(text).toContain("/sent?pw=[hidden]&n=[card number]&town=Leith");
    expect(text).toContain('"One time gift" = "25"');
  });

  test("fields that are named like a form's own properties change nothing", async () => {
    await visit("/shadowed");
    const heading = refAfter(await run({ type: "find", text: "Family" }), "##");
    expect(await run({ type: "outline", ref: heading })).toMatch(/"id"[^]*"closest"[^]*After the form(?![^]*Sources)/);
    expect(await run({ type: "read_dom", selector: "form" })).toMatch(/<form>\s*<input name="id">[^]*<\/form>/);
    await run(fill("[name=action]", "x"), click("button"));
    expect(sites.notes).toEqual(["kept"]);
  });
});

describe("frames and shadow roots", () => {
  test("granted ones are read and used, and the others are only named", async () => {
    await visit("/frames");
    const outline = await run({ type: "outline" });
    const text = await run({ type: "summarize_visible_text" }, { type: "find", text: "words" });
    for (const read of [outline, text]) {
      expect(read).toMatch(/Inline words[^]*Closed words[^]*Slotted[^]*Deep[^]*Partner words/);
      expect(read).toMatch(new RegExp(`frame ${sites.stranger} \\(not granted.*\nframe \\(off limits\\)`));
      expect(read).not.toMatch(/Stranger's|unslotted|\/spy/);
    }
    const inner = { type: "click", ref: refAfter(outline, 'button "Inner"') };
    await run(click(".deep"), click("[slot=action]"), inner, fill("#inner-field", "x"), press("ArrowLeft"));
    expect(sites.notes).toEqual(["deep", "slotted", "inner true", "key ArrowLeft"]);

    expect(await wantedSite({ type: "outline", ref: refAfter(outline, "not granted") })).toBe(sites.stranger);
    expect(await wantedSite(click("#foreign"))).toBe(sites.stranger);
  });

  test("a screenshot covers ungranted frames, and the secrets in granted ones", async () => {
    const page = await visit("/frames");
    await page.evaluate("holder.previousElementSibling.remove()");
    const { red, blue, grey } = await screenshotColours(page);
    expect([red, blue > 10_000, grey > 80_000]).toEqual([0, true, true]);
  });

  test("keys never follow the focus into an ungranted frame", async () => {
    await visit("/clicks");
    expect(await failure(fill("#slippery", "private"))).toContain("keep the focus");
    expect(await wantedSite(press("a"))).toBe(sites.stranger);
    expect(sites.notes).toEqual([]);
  });
});

describe("acting", () => {
  test("fields are replaced, whatever their kind, and a line break sends nothing", async () => {
    const page = await visit("/form");
    const { text, approvals } = await attempt(
      fill("#mail", "a@example.com\nb\n"),
      fill("#remarks", "one\ntwo"),
      fill("#editor", "Dear all"),
      fill("#controlled", "typed"),
      fill("#day", "2030-02-01"),
      fill("#count", "12"),
      fill("#level", "70"),
      fill("#bcc-field", "b@example.com"),
      { type: "select", selector: "#size", value: "large" },
      click("#agree"),
    );
    const values = (): Promise<unknown> =>
      page.evaluate(
        "[mail, remarks, count, level, size].map((field) => field.value).concat(editor.innerText.trim(), state.value)",
      );
    expect(await values(), text).toEqual([
      "a@example.com b",
      "one\ntwo",
      "12",
      "70",
      "l",
      "Dear all",
      "typed;2030-02-01;",
    ]);
    expect(text).toContain('Clicked checkbox "Newsletter". Now: checked');
    expect(approvals).toEqual([]);

    await run(fill("#editor", ""), fill("#count", ""), press("Control+a", "#remarks"), press("x"), fill("#mail", ""));
    expect(await values()).toEqual(["", "x", "", "70", "l", "", "typed;2030-02-01;"]);
    expect(await failure(fill("#day", "1 Feb"))).toContain("takes a date such as");
    expect(await failure({ type: "select", selector: "#size", value: "Huge" })).toContain('"Small", "Large"');
    expect(await failure(click("#file"))).toContain("File inputs are refused");
    expect(await failure(press("Control+v", "#mail"))).toContain("clipboard");
    expect(sites.notes).toEqual([]);

    expect(await run(fill("#mail", "c"), press("Enter"))).toContain(`"Sent" ${sites.home}/sent`);
    expect(sites.notes).toEqual(["mail=c"]);
  });

  test("the real element decides the risk", async () => {
    await visit("/form");
    const cases: [object, string, string][] = [
      [click("#go span"), "submit", 'button "Next"'],
      [click("#alias"), "submit", 'button "Next"'],
      [click("#component"), "submit", 'button "Finish"'],
      [press("Enter", "#mail"), "submit", 'textbox "Confirm e-mail"'],
      [press("Space", "#german"), "label", 'button "Konto löschen"'],
      [click("#titled"), "label", 'button "Tidy"'],
      [click("#icon"), "unlabelled", "button"],
      [fill("#word", "x"), "password", "textbox"],
      [fill("#card", "x"), "payment", "textbox"],
    ];
    for (const [step, risk, element] of cases) {
      const { approvals, text } = await act(host, thread, step, undefined, { answer: "deny" });
      expect(approvals[0]?.step, text).toMatchObject({ risk, element, origin: sites.home });
    }
    expect((await attempt(click("#plain"), click("#mail"), press("Tab"))).approvals).toEqual([]);
    expect(sites.notes).toEqual(["plain true"]);
  });

  test.each([
    ["is renamed", "go.textContent = 'Buy'"],
    ["is replaced by its like", "go.replaceWith(go.cloneNode(true))"],
    ["leads elsewhere", "go.form.action = '/other'"],
  ])("an approved element that %s is not clicked", async (_, change) => {
    const page = await visit("/form");
    const answer = (): Promise<"allow"> => page.evaluate(change).then(() => "allow");
    expect((await act(host, thread, click("#go"), undefined, { answer })).text).toContain("TARGET_CHANGED");
    expect(sites.notes).toEqual([]);
  });

  test("what a key or a click would set off is judged, though it is not the element itself", async () => {
    await visit("/inbox");
    const cases: [object, string][] = [
      [click("#noun"), "label"],
      [click("#chip"), "label"],
      [press("Enter", "#palette"), "label"],
      [press("ArrowDown", "#bulk"), "label"],
      [press("Enter", "#composer"), "submit"],
      [press("Control+Enter", "#search"), "submit"],
      [press("#", "body"), "unlabelled"],
      [press("Backspace", "body"), "intent"],
    ];
    for (const [step, risk] of cases) {
      const { approvals } = await act(host, thread, step, undefined, { answer: "deny" });
      expect(approvals[0]?.step?.risk, JSON.stringify(step)).toBe(risk);
    }
    const ordinary = [click("#composer"), press("a"), press("Backspace"), press("ArrowDown", "#palette")];
    expect((await attempt(...ordinary, press("Tab", "#bulk"))).approvals).toEqual([]);
  });

  test.each([
    ["address", "history.pushState(null, '', '?message=13')"],
    ["row", "subject.textContent = 'Invoice 13'"],
  ])("an approved button whose %s has changed is not clicked", async (_, change) => {
    const page = await visit("/inbox");
    const answer = (): Promise<"allow"> => page.evaluate(change).then(() => "allow");
    expect((await act(host, thread, click("#drop"), undefined, { answer })).text).toContain("TARGET_CHANGED");
    expect(sites.notes).toEqual([]);
  });

  test("a name may change in answer to the pointer or the focus", async () => {
    await visit("/inbox");
    await run(fill("#search", "herons"), click("#tip"), click("#titled"));
    expect(sites.notes).toEqual(["tip", "titled"]);
  });

  test("a field that is filled and then left changes once", async () => {
    await visit("/inbox");
    await run(fill("#tag", "a"), press("Tab"), press("End", "#tag"), press("b"), press("Tab"));
    expect(sites.notes).toEqual(["tag a", "tag ab"]);
  });

  test("input is held back when something moves in its way, and the person's is not", async () => {
    const page = await visit("/shifting");
    expect(await failure(press("a", "#first"))).toMatch(/TARGET_CHANGED.*held back/s);
    expect(await failure(click("#early"))).toMatch(/TARGET_CHANGED.*held back/s);
    expect(sites.notes).toEqual([]);

    await page.evaluate("cover.hidden = true");
    await run(press("Enter", "#asker"), click("#menu"));
    expect(sites.notes.splice(0)).toEqual(["asker", "menu"]);

    await page.evaluate("cover.hidden = true");
    expect(await failure(click("#fickle"))).toContain("TARGET_CHANGED");
    await page.click("#sure");
    expect(sites.notes).toEqual(["sure"]);
  });

  test("controls are seen and used as component libraries draw them", async () => {
    await visit("/widgets");
    const outline = await run({ type: "outline" });
    expect(outline).toMatch(/"Escaped"[^]*# Gradient[^]*"Country"[^]*switch "Dark mode" unchecked \[\w+\]\n/);
    expect(outline).not.toContain("unseen");
    const steps = [fill("#country", "Fiji"), ...["#item", "#switch", "#low", "#high", "#report"].map(click)];
    expect((await attempt(...steps)).approvals.map(({ step }) => step?.element)).toEqual(['div "Report"']);
    expect(sites.notes).toEqual(["item", "switch", "low", "high", "report"]);
  });

  test("a click lands on its element or nowhere", async () => {
    await visit("/clicks");
    expect(await failure(click("#under"))).toContain('is covered by dialog "Cookies"');
    expect(await failure(click("#off"))).toContain("is disabled");
    expect(await failure(click("#shifty"))).toContain("TARGET_CHANGED");
    await run(click("#far"), click(".twin"));
    expect(sites.notes).toEqual(["far true", "twin"]);
  });

  test("a click waits for the load or the tab that it sets off", async () => {
    await visit("/clicks");
    expect(await run(click("#blank"), { type: "extract", selector: "h1" })).toMatch(/new tab.*"Field notes"[^]*Herons/);
    expect((await attempt({ type: "close_tab" })).approvals).toEqual([]);
    await visit("/clicks");
    expect(await run(click("#slow"), { type: "extract", selector: "body" })).toMatch(/"Slow page"[^]*Loaded at last/);
  });

  test("a dialog is reported, holds up no step, and is answered", async () => {
    await visit("/clicks");
    expect(await run(click("#ask"))).toContain('prompt dialog "Which bird?"');
    expect(await failure({ type: "outline" })).toContain("Use answer_dialog");
    const { approvals } = await attempt({ type: "answer_dialog", accept: true, value: "Heron" }, { type: "outline" });
    expect(approvals.map(({ step }) => step?.risk)).toEqual(["pageAction"]);
    expect(sites.notes).toEqual(["answer Heron"]);
    expect(await failure({ type: "answer_dialog", accept: false })).toContain("No dialog");
  });

  test("a page that asks before it is left, or greets with a dialog, can be left", async () => {
    await visit("/draft");
    const leave = { type: "navigate", url: `${sites.home}/greeting` };
    expect(await run(click("input"), leave)).toContain('dialog "Leave this page?"');
    expect(await run({ type: "answer_dialog", accept: true })).toContain('alert dialog "Welcome"');
    expect(await run({ type: "navigate", url: `${sites.home}/sent` })).toContain('"Sent"');
  });

  test("a tab opens in the background, and is still drawn for screenshots", async () => {
    await run({ type: "open_tab", url: `${sites.home}/secrets` });
    const worker = await extension.worker();
    expect(await worker.evaluate(`chrome.tabs.query({ url: "${sites.home}/secrets" })`)).toMatchObject([
      { active: false },
    ]);
    const shot = { type: "screenshot" };
    await run(shot, shot, { type: "navigate", url: `${sites.partner}/sent` }, shot, shot, { type: "close_tab" });
  });

  test("a page's own tools are listed and called", async () => {
    await visit("/tools");
    expect(await run({ type: "list_page_tools" })).toMatch(/add: Adds a bird\n.*"required":\["bird"\]/);
    expect(await failure({ type: "call_page_tool", name: "add", arguments: {} })).toContain("these arguments: bird");
    const { text, approvals } = await attempt({ type: "call_page_tool", name: "add", arguments: { bird: "egret" } });
    expect([text.includes("Added egret"), approvals[0]?.step?.risk]).toEqual([true, "pageAction"]);
    expect(sites.notes).toEqual(["added egret"]);
  });

  test("where the debugger cannot attach, scripts act, and say so", async () => {
    const page = await visit("/form");
    // Chrome keeps the debugger from a tab that holds a frame of another extension, such as a password manager.
    await page.evaluate(
      (src) => {
        document.body.append(Object.assign(document.createElement("iframe"), { src }));
      },
      `chrome-extension://${"a".repeat(32)}/menu.html`,
    );
    await until("the frame", () => page.frames().some((frame) => frame.url().startsWith("chrome-")));
    const text = await run(click("#plain"), fill("#mail", "scripted"), press("Enter"));
    expect(text).toMatch(/done by script[^]*"Sent"/);
    expect(sites.notes).toEqual(["plain false", "mail=scripted"]);
  });
});

describe("moving", () => {
  test("scroll finds what scrolls, and wait ends when the text is there", async () => {
    await visit("/app");
    expect(await run({ type: "scroll", direction: "down" })).toMatch(/down 600 pixels, to 600 of 4\d\d\d/);
    expect(await run({ type: "scroll", direction: "up", selector: "#side p" })).toContain("already at the top");
    await visit("/clicks");
    expect(await failure({ type: "wait", text: "Arrived", ms: 200 })).toContain("SELECTOR_NOT_FOUND");
    expect(
      await run(click("#later"), { type: "wait", text: "Arrived" }, { type: "extract", selector: "body" }),
    ).toMatch(/Far\s*Arrived/);
    expect(await failure({ type: "navigate", url: `${sites.home}/broken` })).toContain("did not load: net::ERR_");
  });

  test("after a redirect to a site that is not granted, only its origin is told", async () => {
    await visit("/clicks");
    const text = await run(click("#away"), { type: "list_tabs" });
    expect(text).toContain(`${sites.stranger} (not granted`);
    expect(text).toContain(`: ${new URL(sites.stranger).host} (not granted) (working tab)`);
    expect(await wantedSite({ type: "screenshot" })).toBe(sites.stranger);
    const blocked = await run({ type: "navigate", url: `${sites.home}/redirect?blocked` });
    expect(blocked).toContain(`${sites.blocked} (off limits`);
    expect(text + blocked).not.toMatch(/Stranger's|spy|private/);
    expect(await failure({ type: "outline" })).toContain("HOST_NOT_ALLOWED");
    expect(await run({ type: "list_tabs" })).not.toContain("blocked");
    expect(await wantedSite({ type: "open_tab", url: sites.stranger })).toBe(sites.stranger);
  });

  test("closing the person's own tab always asks", async () => {
    const page = await extension.context.newPage();
    await page.goto(`${sites.partner}/article?mine`);
    await run({ type: "focus_tab", host: "partner.localhost" });
    const { approvals } = await attempt({ type: "close_tab" });
    expect(approvals[0]?.step).toMatchObject({ risk: "closeTab", url: `${sites.partner}/article` });
    await until("the tab to close", () => page.isClosed());
  });
});
