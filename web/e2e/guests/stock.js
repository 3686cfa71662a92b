/* global document, getSelection, window */

// A small stock list, and the parts of the protocol that versions 2 and 3 share.

import { guest } from "./wire.js";

const stock = { Bolts: 40, Nuts: 25, Washers: 90 };
const list = document.body.appendChild(document.createElement("ul"));
list.style.cssText = "margin: 120px 40px; width: 300px; font: 16px/40px sans-serif";

function draw() {
  const rows = Object.entries(stock).map(([id, count]) =>
    Object.assign(document.createElement("li"), { id, textContent: `${id}: ${count}` }),
  );
  list.replaceChildren(...rows);
}

export const app = (window.app = {
  calls: [],
  onChange() {},
  context: () => ({ title: "Stock", summary: `${stock.Bolts} bolts`, data: stock, selection: { row: "Nuts" } }),
  tools: [
    {
      name: "count",
      description: "Counts the bolts",
      annotations: { readOnlyHint: true },
      run: () => ({ content: `There are ${stock.Bolts} bolts` }),
    },
    {
      name: "set_bolts",
      description: "Sets the number of bolts",
      inputSchema: { type: "object", properties: { count: { type: "number" } }, required: ["count"] },
      annotations: { title: "Recount bolts" },
      run({ count }) {
        if (count < 0) return { content: "A count cannot be negative", isError: true };
        stock.Bolts = count;
        draw();
        app.onChange();
        return { content: `Bolts are now ${count}` };
      },
    },
  ],
});

function itemOf(row) {
  const { x, y, width, height } = row.getBoundingClientRect();
  return {
    id: row.id,
    label: row.id,
    text: row.textContent,
    data: { left: stock[row.id] },
    rect: { x, y, width, height },
  };
}

export function elementAt({ x, y }) {
  const row = document.elementFromPoint(x, y)?.closest("li");
  return { element: row ? itemOf(row) : null };
}

export function selectionQuery({ rect }) {
  const inside = ({ y, height }) => y + height / 2 >= rect.y && y + height / 2 <= rect.y + rect.height;
  const items = [...list.children].map(itemOf).filter((item) => inside(item.rect));
  return { items: items.map((item) => ({ ...item, rect: undefined })) };
}

export async function connect(hello) {
  const capabilities = { tools: true, selection: true, auth: true, ...hello.capabilities };
  app.welcome = await guest.request("ui/initialize", { appName: "Stock", ...hello, capabilities });
  document.body.dataset.connected = "";
}

/** An image that is still on its way holds `load` back. */
export async function connectBeforeLoad(hello) {
  const key = crypto.randomUUID();
  document.body.append(Object.assign(document.createElement("img"), { src: `hold?${key}`, hidden: true }));
  await connect(hello);
  fetch(`release?${key}`);
}

Object.assign(guest.handlers, {
  "tools/list": () => ({ tools: app.tools.map((tool) => ({ ...tool, run: undefined })) }),
  "tools/call"(call) {
    app.calls.push(call);
    return app.tools.find(({ name }) => name === call.name).run(call.arguments);
  },
});

document.addEventListener("selectionchange", () => {
  const text = String(getSelection());
  const rect = text && getSelection().getRangeAt(0).getBoundingClientRect().toJSON();
  guest.notify("ui/notifications/selection-changed", { selection: text ? { text, rect } : null });
});

draw();
