/** Pages to point at. */

export const ORDERS = `<h1>Orders</h1>
<p>Tea is <b>late</b> this week.<span hidden>SECRET</span><span style="opacity:0">SECRET</span></p>
<table style="width:100%">
  <thead>
    <tr><th rowspan="2">Shop</th><th rowspan="2">Item</th><th colspan="2">Amount</th></tr>
    <tr><th>Ordered</th><th>Sent</th></tr>
  </thead>
  <tbody>
    <tr data-sidelight-label="Order 7" data-sidelight-data='{"orderId":7}'>
      <td rowspan="2">North</td><td>Tea</td><td><input aria-label="Ordered" value="10"></td><td>4</td>
    </tr>
    <tr><td>Coffee</td><td colspan="2">On hold</td></tr>
    <tr><td>South</td><td>Cocoa</td><td>30</td><td>30</td></tr>
    <tr><td>East</td><td>Milk</td><td>40</td><td>38</td></tr>
    <tr><td>West</td><td>Sugar</td><td>50</td><td><button onclick="this.textContent='Pressed'">Send</button></td></tr>
  </tbody>
</table>
<div id="blank" style="height:100px"></div>`;

export const ODDITIES = `<style>.cards { display: flex; gap: 8px } .card { flex: 1 } body > * { margin: 12px 0 }</style>
<div class="cards">
  <div class="card"><div>Revenue</div><div>$5m</div></div>
  <div class="card"><div>Costs</div><div>$3m</div></div>
</div>
<div id="loose">Loose <i>words</i></div>
<div data-tb-select data-tb-label="Sign-in">
  <p>Key <input type="password" value="SECRET"> <input autocomplete="current-password" value="SECRET"></p>
  <select><option>SECRET<option selected>Daily</select> <input type="checkbox" checked>
  <details><summary>More</summary>SECRET<p>SECRET</p></details>
  <span style="position:absolute;width:1px;height:1px;overflow:hidden">SECRET</span>
  <span style="visibility:hidden">SECRET</span><input type="hidden" value="SECRET">
</div>
<div id="host"><b>slotted</b></div>
<div role="grid">
  <div role="row" class="cards"><div role="columnheader">Part</div><div role="columnheader">Stock</div></div>
  <div role="row" class="cards"><div role="gridcell">Bolt</div><div role="gridcell">12</div></div>
</div>
<div id="scroller" style="height:40px;overflow:auto">
  ${["Seen 1", "Seen 2", "Scrolled away"].map((text) => `<p style="height:20px;margin:0">${text}</p>`).join("")}
</div>
<div style="height:30px"></div>
<div id="many" style="display:grid;grid-template-columns:repeat(20,1fr)">
  ${Array.from({ length: 60 }, (_, index) => `<div>${index}</div>`).join("")}
</div>
<script>host.attachShadow({ mode: "open" }).innerHTML = "<p><u>Shadow</u> and <slot></slot></p>"</script>`;

/** Nothing but their type marks these as passwords. A click on the heading reveals all, and opens a third. */
export const REVEALED = `<h1>Keys</h1>
<p id="keys">Keys <input type="password" value="SECRET-1"> <span id="host"></span></p>
<script>
  host.attachShadow({ mode: "open" }).innerHTML = '<input type="password" aria-label="Inner">';
  document.querySelector("h1").onclick = () => {
    keys.insertAdjacentHTML("beforeend", '<input type="password" value="SECRET-2">');
    for (const field of [...keys.querySelectorAll("input"), host.shadowRoot.firstChild]) field.type = "text";
  };
</script>`;

/** A form's fields take the place of its properties, and React leaves a cycle on each element. */
export const BOOKING = `<form style="border:1px solid"><b>Booking</b> <input name="id" value="41"></form>
<script>document.forms[0].id.fiber = { node: document.forms[0].id }</script>`;

/** It has its own hit test, which answers only when `release()` is called. It turns selection off. */
export const MAP = `<h1>Depots</h1><canvas style="width:100%;height:200px"></canvas>
<script>
  document.documentElement.dataset.sidelightSelection = "off";
  window.asked = [];
  window.release = () => asked.splice(0).forEach((answer) => answer());
  const depot = { id: "d1", label: "Depot 1", text: "Depot 1, 40 pallets", data: { pallets: 40, open() {} } };
  const later = (answer) => new Promise((resolve) => asked.push(() => resolve(answer)));
  window.sidelightHitTest = {
    elementAt: (x, y) => (document.elementFromPoint(x, y).matches("canvas") ? later(depot) : undefined),
    itemsIn: () => (window.broken ? Promise.reject(new Error("No map")) : later([depot])),
  };
</script>`;

/** A mini app of version 2 with one of the two picking methods. As such apps do, it ignores the other. */
export function guestWithOnly(method: string): string {
  return `<!doctype html><style>li { height: 40px }</style><ul><li>Alpha<li>Beta<li>Gamma<li>Delta</ul>
<script>
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", protocol: "thunderbolt-miniapp", ...message }, "*");
  const item = (li) => ({ id: li.innerText, label: li.innerText, text: "Item " + li.innerText });
  const span = (from, length, start, end) => Math.max(0, Math.min(from + length, end) - Math.max(from, start)) / (end - start);
  const answers = {
    "ui/element-at"({ x, y }) {
      const li = document.elementFromPoint(x, y)?.closest("li");
      return { element: li && { ...item(li), rect: li.getBoundingClientRect().toJSON() } };
    },
    "ui/selection-query": ({ rect: { x, y, width, height } }) => ({
      items: [...document.querySelectorAll("li")].filter((li) => {
        const { left, right, top, bottom } = li.getBoundingClientRect();
        return span(x, width, left, right) * span(y, height, top, bottom) >= 0.6;
      }).map(item),
    }),
  };
  onmessage = ({ data }) => data.method === "${method}" && post({ id: data.id, result: answers[data.method](data.params) });
  post({ id: 1, method: "ui/initialize", params: { protocolVersion: 2, capabilities: { selection: true } } });
</script>`;
}
