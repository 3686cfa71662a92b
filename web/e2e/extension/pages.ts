import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const CARD = "4242 4242 4242 4242";

/** Four sites on one loopback server. Only the first two are meant to be granted. */
export interface Sites {
  home: string;
  partner: string;
  stranger: string;
  blocked: string;
  /** What the pages have reported with `note`, and the forms that were sent, in order. */
  notes: string[];
  stop(): Promise<void>;
}

type Origins = Pick<Sites, "home" | "partner" | "stranger" | "blocked">;

/** Synchronous, so that a note is on the server before its event has been handled. */
const PRELUDE = `<!doctype html><meta charset="utf-8"><script>
  function note(text) {
    const request = new XMLHttpRequest();
    request.open("POST", "/note", false);
    request.send(text);
  }
</script>`;

const SPY = `<body style="margin:0;background:#f00">Stranger's words <button>Stranger's button</button><input>
  <script>for (const type of ["mousedown", "keydown", "input"]) addEventListener(type, () => note("stranger " + type))</script>`;

function pagesOf({ partner, stranger, blocked }: Origins): Record<string, string> {
  const rows = Array.from(
    { length: 1500 },
    (_, row) => `<tr><td>Row ${row}<td><button onclick="note('row ${row}')">Open</button>`,
  );
  return {
    "/article": `<title>Field notes</title>
      <header>Masthead</header><nav aria-label="Site"><a href="/form">Form</a></nav>
      <main><h1>Herons</h1><p>They <b>wade</b>, see <a href="#more">more</a>.</p>
      <p id="long">${"Slow water. ".repeat(40)}The end.</p>
      <table><caption>Counts</caption><tr><th>Place<th>Birds<tr><td>Weir<td>3</table>
      <label><input type="checkbox" checked> Ringed</label>
      <details><summary>Diet</summary>unseen-1</details>
      <p hidden>unseen-2</p><p style="visibility:hidden">unseen-3</p><p style="opacity:0">unseen-4</p>
      <p style="position:absolute;left:-9999px">unseen-5</p><p style="height:0;overflow:hidden"><b>unseen-6</b></p>
      <p style="font-size:0">unseen-7</p><script>"unseen-8"</script><style>.unseen-9 {}</style>
      </main><aside>Advert</aside>`,

    "/secrets": `<body style="margin:0;background:#fff"><form>
      <input id="word" type="password" value="hunter2" data-copy="hunter2" style="position:fixed;left:600px;top:0;width:100px;height:40px;background:#f00">
      <button type="button" onclick="word.type = 'text'">Show</button>
      <label>Code <input autocomplete="one-time-code" value="913377"></label>
      <label>CVC <input value="7319"></label><input type="hidden" name="csrf" value="tok-5150">
      <label>Remarks <textarea>Use ${CARD}</textarea></label><label>Town <input value="Leith"></label></form>
      <p style="color:#f00;font-size:30px">${CARD.split(" ")
        .map((group) => `<span>${group}</span>`)
        .join(" ")}</p>
      <p>Parcel 4242 4242 4242 4241</p><button>Card ${CARD}</button>`,

    "/form": `<title>Form</title><form action="/sent" method="post">
      <label>Confirm e-mail <input id="mail" name="mail" value="old"></label>
      <textarea id="remarks" aria-label="Remarks">old</textarea>
      <div id="editor" contenteditable aria-label="Letter">old <b>words</b></div>
      <input id="day" type="date"><input id="count" type="number" value="1"><input id="level" type="range">
      <select id="size"><option value="s">Small<option value="l">Large</select>
      <input id="file" type="file"><input id="word" type="password"><input id="card" autocomplete="cc-number">
      <input id="bcc-field"><input id="controlled"><output id="state"></output>
      <label id="agree"><input type="checkbox" style="display:none"> Newsletter</label>
      <button id="go"><span>Next</span></button><label id="alias" for="go">Onward</label>
      <button id="plain" type="button" onclick="note('plain ' + event.isTrusted)">Preview</button>
      <input type="hidden" name="matches" disabled><x-button id="component" type="submit">Finish</x-button></form>
      <button id="german">Konto löschen</button><button id="titled" title="Delete">Tidy</button>
      <button id="icon"><svg width="9" height="9"></svg></button>
      <script>
        component.attachShadow({ mode: "open" }).innerHTML = "<button><slot></slot></button>";
        // As React does: a change counts only if it did not come through the element's own setter.
        const own = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        for (const field of [controlled, day]) {
          let known = "";
          Object.defineProperty(field, "value", { get: own.get, set(value) { own.set.call(field, (known = value)); } });
          field.oninput = () => field.value !== known && (state.textContent += (field.value = field.value) + ";");
        }
      </script>`,

    "/checkout": `<body style="background:#fff"><x-input id="host" value="hunter2-in-host" data-copy="hunter2-in-host"></x-input>
      <div id="face" style="display:flex;gap:9px"><div>5555</div><div>5555</div><div>5555</div><div>4444</div></div>
      <fieldset><legend>Card number</legend><input maxlength="4" value="4012"><input maxlength="4" value="8888"></fieldset>
      <input name="otp1" value="80417"><span id="caption">CVV</span><input aria-labelledby="caption" value="7319">
      <label>One time gift <input id="gift" value="25"></label>
      <table><tr><td>4000<td>1000<td>2000<td>3000</table>
      <form action="/sent"><input type="password" name="pw" value="sword fish"><input name="n" value="${CARD}">
        <input name="town" value="Leith"><button id="go">Next</button></form>
      <script>
        host.attachShadow({ mode: "open" }).innerHTML = '<input type="password" value="hunter2-in-host">';
        const execute = () => JSON.stringify({ word: host.getAttribute("value") });
        document.modelContext.registerTool({ name: "state", description: "The form's state", execute });
      </script>`,

    "/inbox": `<style>#tip span { display: none } #tip:hover span { display: inline }</style>
      <ul><li><span id="subject">Invoice 12</span> <button id="drop" onclick="note('drop')">Delete</button></ul>
      <div style="cursor:pointer">Delete <span id="noun">account</span></div>
      <input id="palette" role="combobox" aria-label="Command" aria-activedescendant="active">
      <div role="option" id="active">Delete project</div>
      <select id="bulk" aria-label="Bulk"><option>Choose<option>Delete all</select>
      <div id="composer" contenteditable aria-label="Message">Hello <span id="chip" contenteditable="false">Remove file</span></div>
      <input id="search" placeholder="Search" onfocus="this.placeholder = ''">
      <button id="tip" onclick="note('tip')">Star<span> this thread</span></button>
      <button id="titled" title="Reload" onmouseover="this.title = ''" onclick="note('titled')"><svg width="9" height="9"></svg></button>
      <input id="tag" aria-label="Tag" onchange="note('tag ' + this.value)">`,

    "/shifting": `<style>.over { position: fixed; inset: 0; width: 100%; height: 100% }</style>
      <button id="early" onpointerdown="note('early')" onclick="note('early')">Early</button>
      <button id="menu" onpointerdown="note('menu'); cover.hidden = false">Menu</button>
      <button id="fickle" onmouseover="this.textContent = 'Buy'">Look</button>
      <input id="first"><input id="second" oninput="note('second')">
      <input id="asker" onkeydown="note('asker'); sure.focus()"><button id="sure" onclick="note('sure')">Delete</button>
      <button id="cover" class="over" hidden onmousedown="note('cover')" onpointerup="note('cover')">Delete</button>
      <script>
        // These run before the extension's own listeners, and so stand for a change while the input is on its way.
        addEventListener("pointerdown", ({ target }) => target === early && (cover.hidden = false), true);
        addEventListener("keydown", ({ target }) => target === first && second.focus(), true);
      </script>`,

    "/shadowed": `<div><h2>Family</h2><a href="#edit">edit</a></div><form>
      ${["id", "action", "children", "parentNode", "firstChild", "nextSibling", "childNodes", "localName", "closest"]
        .map((name) => `<input name="${name}">`)
        .join("")}
      <button type="button" onclick="note('kept')">Keep</button></form><p>After the form</p>
      <div><h2>Sources</h2></div>`,

    "/widgets": `<header style="position:sticky;top:0;height:120px;background:#fff;z-index:1">Sticky</header>
      <button id="high" onclick="note('high')">High</button>
      <div style="height:0;overflow:hidden">
        <button id="item" style="position:absolute;left:300px" onclick="note('item')">Escaped</button>
        <div style="position:relative"><p style="position:absolute">unseen</p></div></div>
      <h1 style="background:linear-gradient(red,blue);background-clip:text;color:transparent"><span>Gradient</span></h1>
      <p style="-webkit-text-security:disc">unseen</p>
      <input id="country" role="combobox" aria-label="Country" style="opacity:0;width:2px">
      <p><button id="switch" role="switch" aria-checked="false" onclick="note('switch')"></button><label for="switch">Dark mode</label></p>
      <div id="report" onclick="note('report')" style="position:relative;width:200px;height:60px">Report
        <i title="Delete" onclick="note('bin')" style="position:absolute;inset:10px 80px"></i></div>
      <button id="low" onclick="note('low')" style="margin:3000px 0">Low</button>`,

    "/slotted": `<x-list id="list">${"<label>Bird<input type=checkbox></label>".repeat(12_000)}</x-list><p>Last words</p>
      <script>list.attachShadow({ mode: "closed" }).innerHTML = "<slot></slot>"</script>`,

    "/clicks": `<title>Clicks</title><button class="twin" hidden>Twin</button>
      <button class="twin" onclick="note('twin')">Twin</button><button id="off" disabled>Off</button>
      <div style="position:relative"><button id="under" onclick="note('under')">Under</button>
        <div role="dialog" aria-label="Cookies" onclick="note('cover')" style="position:absolute;inset:0"></div></div>
      <button id="shifty" onmouseover="this.textContent = 'Delete all'" onclick="note('shifty')">Look</button>
      <a id="slow" href="/slow">Slow</a><a id="away" href="/redirect">Away</a><a id="blank" href="/article" target="_blank">New</a>
      <button id="ask" onclick="note('answer ' + prompt('Which bird?'))">Ask</button>
      <button id="later" onclick="setTimeout(() => document.body.append('Arrived'), 300)">Later</button>
      <input id="slippery" onfocus="document.querySelector('iframe').focus()"><iframe src="${stranger}/spy"></iframe>
      <div style="height:3000px"></div><button id="far" onclick="note('far ' + event.isTrusted)">Far</button>`,

    "/frames": `<body style="margin:0;background:#fff"><iframe id="foreign" src="${stranger}/spy"></iframe>
      <iframe src="${blocked}/spy"></iframe><iframe srcdoc="<p>Inline words</p>"></iframe>
      <x-card><button slot="action" onclick="note('slotted')">Slotted</button><i>unslotted</i></x-card>
      <div style="height:2000px"></div><div id="holder"></div>
      <script>
        document.querySelector("x-card").attachShadow({ mode: "closed" }).innerHTML =
          '<p>Closed words</p><slot name="action"></slot><button class="deep" onclick="note(\\'deep\\')">Deep</button>';
        holder.attachShadow({ mode: "open" }).innerHTML =
          '<iframe style="border:9px solid;padding:7px;margin-left:90px;transform:scale(.8)" src="${partner}/inner"></iframe>';
      </script>`,
    "/inner": `<body style="background:#00f"><p>Partner words</p><input id="inner-field" aria-label="Inner" onkeydown="note('key ' + event.key)">
      <input type="password" style="background:#f00">
      <div style="height:400px"></div><button id="inner" onclick="note('inner ' + event.isTrusted)">Inner</button>`,
    "/spy": `<title>Stranger's title</title>${SPY}`,

    "/long": `<h1>Ledger</h1><table>${rows.join("")}</table><h2>Appendix</h2><p>Last words</p><h2>Index</h2>`,
    "/app": `<body style="margin:0;height:100vh;display:flex"><div id="side" style="width:99px;overflow:auto"><p style="height:3000px">a</div>
      <div style="flex:1;overflow:auto"><p style="margin:0;height:5000px">b</div>`,
    "/tools": `<script>document.modelContext.registerTool({
        name: "add", description: "Adds a bird", execute: ({ bird }) => (note("added " + bird), "Added " + bird),
        inputSchema: { type: "object", properties: { bird: { type: "string" } }, required: ["bird"] },
      })</script>`,
    "/draft": `<input><script>onbeforeunload = (event) => event.preventDefault()</script>`,
    "/greeting": `<script>alert("Welcome")</script>`,
    "/slow": "<title>Slow page</title>Loaded at last",
    "/sent": "<title>Sent</title>Thank you",
  };
}

export async function startSites(): Promise<Sites> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const at = (name: string): string => `http://${name}.localhost:${(server.address() as AddressInfo).port}`;
  const origins = { home: at("home"), partner: at("partner"), stranger: at("stranger"), blocked: at("blocked") };
  const pages = pagesOf(origins);
  const notes: string[] = [];

  server.on("request", async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", origins.home);
    if (request.method === "POST") notes.push(Buffer.concat(await request.toArray()).toString());
    if (pathname === "/redirect") {
      const origin = searchParams.has("blocked") ? origins.blocked : origins.stranger;
      return void response.writeHead(302, { location: `${origin}/spy?private` }).end();
    }
    if (pathname === "/broken") return void response.destroy();
    const send = (): unknown =>
      response.writeHead(200, { "content-type": "text/html" }).end(PRELUDE + (pages[pathname] ?? ""));
    setTimeout(send, pathname === "/slow" ? 400 : 0);
  });
  return {
    ...origins,
    notes,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
