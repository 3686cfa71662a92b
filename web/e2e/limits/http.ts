import { once } from "node:events";
import {
  type ClientRequest,
  createServer,
  type IncomingMessage,
  request,
  type RequestListener,
  type RequestOptions,
} from "node:http";
import { type AddressInfo, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { type Pieces, pour } from "./pieces.ts";

type Done = (error?: Error | null) => void;

/** Reads on after a write has failed, as curl does. Node would drop a refusal that has arrived. */
class PatientSocket extends Socket {
  override _write(chunk: Buffer, encoding: BufferEncoding, done: Done): void {
    super._write(chunk, encoding, (error) => error ?? done());
  }

  override _writev(chunks: { chunk: Buffer; encoding: BufferEncoding }[], done: Done): void {
    super._writev?.(chunks, (error) => error ?? done());
  }
}

export function openRequest(url: string, options: RequestOptions): ClientRequest {
  const { hostname, port } = new URL(url);
  return request(url, { ...options, createConnection: () => new PatientSocket().connect(Number(port), hostname) });
}

export interface Answer {
  status: number;
  body: string;
}

/** Without a `content-length` among the headers, the body goes in chunks. */
export async function post(url: string, headers: Record<string, string>, body: Pieces): Promise<Answer> {
  const sending = openRequest(url, { method: "POST", headers });
  void pour(body, sending);
  try {
    const [response] = (await once(sending, "response")) as [IncomingMessage];
    return { status: response.statusCode ?? 0, body: await text(response) };
  } finally {
    sending.destroy();
  }
}

export function accepted<T>({ status, body }: Answer): T {
  if (status >= 300) throw new Error(`Refused with ${status}: ${body}`);
  return JSON.parse(body) as T;
}

export function refusal({ status, body }: Answer): string {
  if (status < 400 || status >= 500) throw new Error(`Answered with ${status}: ${body.slice(0, 300)}`);
  return /"message":"(.*?)"[,}]/.exec(body)?.[1] ?? body;
}

/** Serves on loopback until the signal is raised, and returns its address. */
export async function serve(listener: RequestListener, signal: AbortSignal): Promise<string> {
  const http = createServer(listener).listen({ port: 0, host: "127.0.0.1", signal });
  signal.addEventListener("abort", () => http.closeAllConnections());
  await once(http, "listening");
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
}
