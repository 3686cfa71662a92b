/* global addEventListener, location, parent, window */

// The guest's side of the mini-app protocol, with no SDK. It is as strict as guests in the field: it shakes hands once,
// ignores a request whose id is not a number, and never answers a method that it does not know.

const ENVELOPE = { jsonrpc: "2.0", protocol: "thunderbolt-miniapp" };
const [hostOrigin] = location.ancestorOrigins;
const waiting = new Map();
const post = (message) => parent.postMessage({ ...ENVELOPE, ...message }, hostOrigin);
let requests = 0;

export const guest = (window.guest = {
  /** By method, for requests and notifications alike. */
  handlers: {},
  /** Everything that the host has sent. */
  heard: [],
  notify: (method, params) => post({ method, params }),
  /** Resolves to `{result}` or `{error}`. Its ids overlap the host's. */
  request(method, params) {
    const id = ++requests;
    post({ id, method, params });
    return new Promise((resolve) => waiting.set(id, resolve));
  },
});

addEventListener("message", async ({ source, origin, data }) => {
  if (source !== parent || origin !== hostOrigin) return;
  if (data?.jsonrpc !== ENVELOPE.jsonrpc || data.protocol !== ENVELOPE.protocol) return;
  guest.heard.push(data);
  const { id, method, params, result, error } = data;
  if (!("method" in data)) return waiting.get(id)?.(error ? { error } : { result });
  const handler = guest.handlers[method];
  if (id === undefined) return handler?.(params);
  if (typeof id !== "number" || !handler) return;
  try {
    post({ id, result: await handler(params) });
  } catch (thrown) {
    post({ id, error: { code: -32600, message: thrown.message } });
  }
});
