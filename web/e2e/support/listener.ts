import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A loopback server that answers 404 and notes everything that reaches it, down to a bare connection. */
export interface Listener {
  url: string;
  port: number;
  udpPort: number;
  /** `connection`, `datagram`, or a request's path. */
  contacts: string[];
  stop(): Promise<void>;
}

export async function startListener(): Promise<Listener> {
  const contacts: string[] = [];
  const http = createServer((request, response) => {
    contacts.push(request.url ?? "");
    response.writeHead(404, { "content-type": "text/html" }).end("Not found");
  });
  http.on("connection", () => contacts.push("connection"));
  const udp = createSocket("udp4").on("message", () => contacts.push("datagram"));
  await Promise.all([once(http.listen(0, "127.0.0.1"), "listening"), once(udp.bind(0, "127.0.0.1"), "listening")]);

  const { port } = http.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    udpPort: udp.address().port,
    contacts,
    async stop() {
      udp.close();
      http.close().closeAllConnections();
      await once(http, "close");
    },
  };
}
