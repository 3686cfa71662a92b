import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css", ".json": "application/json" };

export interface AppServer {
  /** With no trailing slash. */
  url: string;
  stop(): Promise<void>;
}

/** Serves an app on loopback, at a host name of its own. Files are given by path, such as `/` or `/app.js`. */
export async function serveApp(name: string, handler: RequestListener | Record<string, string>): Promise<AppServer> {
  const http = createServer(typeof handler === "function" ? handler : serveFiles(handler));
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://${name}.localhost:${(http.address() as AddressInfo).port}`,
    async stop() {
      http.close().closeAllConnections();
      await once(http, "close");
    },
  };
}

export function serveFiles(files: Record<string, string>): RequestListener {
  return (request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    const body = files[path];
    const type = `${TYPES[extname(path)] ?? "text/html"}; charset=utf-8`;
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body ?? "Not found");
  };
}
