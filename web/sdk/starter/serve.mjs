// Serves this folder on loopback, for development. Any static server will do in its place.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const server = createServer(async (request, response) => {
  try {
    // Parsing removes any "..", so no path leads out of the folder.
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname === "/" ? "index.html" : pathname;
    const type = TYPES[extname(name)];
    if (!type) throw new Error("Not a kind of file that is served");
    const body = await readFile(join(import.meta.dirname, name));
    response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" }).end(body);
  } catch {
    response.writeHead(404).end("Not found");
  }
});

server.on("error", ({ message }) => {
  console.error(`${message}\nSet PORT to a free port, and use that in the app's url.`);
  process.exit(1);
});

server.listen(Number(process.env.PORT ?? "{{PORT}}"), "127.0.0.1", () => {
  console.log(`Serving http://{{ID}}.localhost:${server.address().port}`);
});
