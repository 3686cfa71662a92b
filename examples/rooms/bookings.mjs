// Today's bookings, kept in memory.

import { randomUUID } from "node:crypto";

/** @typedef {{ id: string, name: string }} Person */
/** @typedef {{ id: string, room: string, hour: number, title: string, owner: Person }} Booking */

/** A request that cannot be met, with its HTTP status. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const ROOMS = ["Attic", "Library", "Studio"];
const HOURS = [9, 10, 11, 12, 13, 14, 15, 16];
const MAX_TITLE_CHARS = 80;

/** @type {Map<string, Booking>} */
const bookings = new Map();

/** @param {Person} person */
export function dayFor(person) {
  const seen = [...bookings.values()].map(({ owner, ...rest }) => ({
    ...rest,
    by: owner.name,
    mine: owner.id === person.id,
  }));
  return { you: person.name, rooms: ROOMS, hours: HOURS, bookings: seen };
}

/** @param {Person} owner @param {Partial<Booking>} wanted */
export function book(owner, { room = "", hour = 0, title }) {
  if (!ROOMS.includes(room)) throw new Refusal(400, `The rooms are ${ROOMS.join(", ")}.`);
  if (!HOURS.includes(hour)) throw new Refusal(400, `The hours are ${HOURS.join(", ")}.`);
  if (typeof title !== "string" || title.trim() === "" || title.length > MAX_TITLE_CHARS) {
    throw new Refusal(400, `A title has 1 to ${MAX_TITLE_CHARS} characters.`);
  }
  const clash = [...bookings.values()].find((other) => other.room === room && other.hour === hour);
  if (clash) throw new Refusal(409, `${room} is taken at ${hour}:00 by ${clash.owner.name}.`);
  const id = randomUUID().slice(0, 8);
  bookings.set(id, { id, room, hour, title, owner });
}

/** @param {Person} person @param {string} id */
export function cancel(person, id) {
  const booking = bookings.get(id);
  if (!booking) throw new Refusal(404, "There is no such booking.");
  if (booking.owner.id !== person.id) throw new Refusal(403, `Only ${booking.owner.name} can cancel that booking.`);
  bookings.delete(id);
}

book({ id: "team:support", name: "Support" }, { room: "Library", hour: 9, title: "Handover" });
book({ id: "team:design", name: "Design" }, { room: "Studio", hour: 10, title: "Critique" });
book({ id: "team:finance", name: "Finance" }, { room: "Attic", hour: 14, title: "Month-end close" });
