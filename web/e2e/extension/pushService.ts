import { createECDH, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { importJWK, type JWTPayload, jwtVerify } from "jose";
import type { Worker } from "playwright-core";

const ece = createRequire(import.meta.url)("http_ece") as { decrypt(body: Buffer, options: object): Buffer };

export interface Push {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Stands in for a browser vendor's push service, and for the keys that the browser would keep. */
export class PushService {
  readonly pushes: Push[] = [];
  private readonly keys = createECDH("prime256v1");
  private readonly authSecret = randomBytes(16);
  private readonly http = createServer((request, response) => {
    void buffer(request).then((body) => {
      this.pushes.push({ path: request.url ?? "", headers: request.headers, body });
      response.writeHead(201).end();
    });
  });

  static async start(): Promise<PushService> {
    const service = new PushService();
    service.keys.generateKeys();
    await once(service.http.listen(0, "127.0.0.1"), "listening");
    return service;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  get subscription(): { endpoint: string; keys: { p256dh: string; auth: string } } {
    const keys = { p256dh: this.keys.getPublicKey("base64url"), auth: this.authSecret.toString("base64url") };
    return { endpoint: `${this.origin}/subscription`, keys };
  }

  /** Replaces `pushManager.subscribe` until the worker stops. The result reads the key that it was called with. */
  async standIn(worker: Worker): Promise<() => Promise<Buffer>> {
    const json = JSON.stringify({ ...this.subscription, expirationTime: null });
    await worker.evaluate(`void (PushManager.prototype.subscribe = async (options) => {
      const key = options.applicationServerKey;
      self.subscribedWith = typeof key === "string" ? key : [...new Uint8Array(key)];
      return { ...${json}, options, toJSON: () => (${json}) };
    })`);
    return async () => {
      const key = await worker.evaluate<string | number[]>("self.subscribedWith");
      return typeof key === "string" ? Buffer.from(key, "base64url") : Buffer.from(key);
    };
  }

  /** Throws unless the push is signed, for this service, by the key of the subscription (RFC 8292). */
  async verify({ headers }: Push, serverKey: Buffer): Promise<JWTPayload> {
    const [, token = "", named] = /^vapid t=([^,]+), ?k=(.+)$/.exec(headers.authorization ?? "") ?? [];
    if (named !== serverKey.toString("base64url")) throw new Error(`Not the key subscribed with: ${named}`);
    const [x, y] = [serverKey.subarray(1, 33), serverKey.subarray(33)].map((half) => half.toString("base64url"));
    const key = await importJWK({ kty: "EC", crv: "P-256", x, y }, "ES256");
    const wanted = { algorithms: ["ES256"], audience: this.origin, requiredClaims: ["exp", "sub"] };
    return (await jwtVerify(token, key, wanted)).payload;
  }

  /** RFC 8291, by a library that shares no code with the server. */
  decrypt({ body }: Push): string {
    return ece.decrypt(body, { version: "aes128gcm", privateKey: this.keys, authSecret: this.authSecret }).toString();
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }
}
