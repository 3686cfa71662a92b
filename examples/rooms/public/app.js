/** @typedef {ReturnType<typeof import("../bookings.mjs").dayFor>} Day */

/** @type {import("@sidelight/sdk").Sidelight} */
const sidelight = Reflect.get(window, "sidelight");
const [status] = document.getElementsByTagName("p");
const [titleField] = document.getElementsByTagName("input");
const [table] = document.getElementsByTagName("table");
let drawn = "";

/** Calls the backend as the signed-in person, and draws the day that it answers with. */
async function call(method = "GET", path = "", /** @type {object | undefined} */ body = undefined) {
  const headers = { authorization: `Bearer ${await sidelight.token()}` };
  const response = await fetch(`api/bookings${path}`, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  // Drawing takes away the person's selection and focus, so only when something changed.
  if (JSON.stringify(answer) !== drawn) draw(answer);
  return /** @type {Day} */ (answer);
}

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} text @param {string} ariaLabel @param {() => Promise<unknown>} act */
function button(text, ariaLabel, act) {
  return element("button", { ariaLabel, onclick: () => act().catch(sidelight.reportError) }, text);
}

/** @param {Day} day @param {string} room @param {number} hour */
function slot({ bookings }, room, hour) {
  const booking = bookings.find((booking) => booking.room === room && booking.hour === hour);
  const where = `${room} at ${hour}:00`;
  if (!booking)
    return button("Free", `Free: book ${where}`, () => call("POST", "", { room, hour, title: titleField.value }));

  const { id, title, by, mine } = booking;
  const card = element(
    "div",
    { className: mine ? "booking mine" : "booking" },
    element("b", {}, title),
    element("span", {}, by),
  );
  if (mine) card.append(button("Cancel", `Cancel ${where}`, () => call("DELETE", `/${id}`)));
  // "Point and ask" picks the booking, with its data, in place of the whole row.
  Object.assign(card.dataset, { sidelightSelect: "", sidelightLabel: where, sidelightData: JSON.stringify(booking) });
  return card;
}

/** @param {Day} day */
function draw(day) {
  drawn = JSON.stringify(day);
  status.textContent = `Signed in as ${day.you}`;
  table.tHead?.replaceChildren(element("tr", {}, ...["Time", ...day.rooms].map((name) => element("th", {}, name))));
  const rows = day.hours.map((hour) => {
    const cells = day.rooms.map((room) => element("td", {}, slot(day, room, hour)));
    return element("tr", {}, element("th", { scope: "row" }, `${hour}:00`), ...cells);
  });
  table.tBodies[0].replaceChildren(...rows);
}

sidelight.onHost(({ theme }) => (document.documentElement.style.colorScheme = theme));
sidelight.addContext(async () => ({ data: await call() }));

sidelight.addTool({
  name: "book_room",
  title: "Book a room",
  description: "Books a room for one hour today, in the signed-in person's name.",
  inputSchema: {
    type: "object",
    properties: {
      room: { type: "string" },
      hour: { type: "integer", description: "When it starts: 14 for 14:00" },
      title: { type: "string" },
    },
    required: ["room", "hour", "title"],
  },
  execute: (input) => call("POST", "", input),
});

sidelight.addTool({
  name: "cancel_booking",
  title: "Cancel a booking",
  description: "Cancels one of the signed-in person's own bookings.",
  inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
  execute: ({ id }) => call("DELETE", `/${encodeURIComponent(String(id))}`),
});

if (await sidelight.ready) call().catch(sidelight.reportError);
