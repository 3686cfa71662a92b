import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const CLIENT_ID = "sidelight";
const SCOPES = "openid profile email groups";
const LIFETIME_SECONDS = 600;

/** The part of `oidc-provider` that is used here. The package has no types. */
interface Oidc {
  callback(): (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  interactionFinished(request: IncomingMessage, response: ServerResponse, result: object): Promise<void>;
  Grant: new (parties: object) => { addOIDCScope(scopes: string): void; save(): Promise<string> };
}

const { Provider } = createRequire(import.meta.url)("oidc-provider") as {
  Provider: new (issuer: string, configuration: object) => Oidc;
};

export interface Account {
  name: string;
  groups: string[];
  /** The one place where the provider tells the groups. */
  groupsIn: "id_token" | "userinfo";
}

/** A real OpenID provider at `localhost`, which is another site than Sidelight's `127.0.0.1`. It demands PKCE. */
export class IdentityProvider {
  /** By user name. A change shows at the next sign-in. */
  readonly accounts = new Map<string, Account>();
  /** With characters that HTTP Basic must encode. */
  private readonly secret = `${randomBytes(16).toString("hex")}+:%`;
  private readonly http = createServer();

  static async start(): Promise<IdentityProvider> {
    const provider = new IdentityProvider();
    await once(provider.http.listen(0, "127.0.0.1"), "listening");
    return provider;
  }

  get url(): string {
    return `http://localhost:${(this.http.address() as AddressInfo).port}`;
  }

  /** The `[oidc]` table of `sidelight.toml`, to which more keys can be added. */
  get table(): string {
    return `[oidc]\nname = "Example ID"\nissuer = "${this.url}"\nclient_id = "${CLIENT_ID}"\nclient_secret = "${this.secret}"\n`;
  }

  /** It answers from now on, since only now is Sidelight's address known. */
  register(sidelightUrl: string): void {
    const oidc = new Provider(this.url, this.configuration(`${sidelightUrl}/login/callback`));
    const protocol = oidc.callback();
    this.http.on("request", (request, response) => {
      const answered = request.url?.startsWith("/interaction/")
        ? interact(oidc, request, response)
        : protocol(request, response);
      answered.catch((error: unknown) => response.writeHead(500).end(String(error)));
    });
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }

  private configuration(redirectUri: string): object {
    const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
    const kinds = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];
    return {
      clients: [{ client_id: CLIENT_ID, client_secret: this.secret, redirect_uris: [redirectUri] }],
      jwks: { keys: [key] },
      cookies: { keys: [this.secret] },
      pkce: { required: () => true },
      claims: { openid: ["sub"], profile: ["name"], email: ["email", "email_verified"], groups: ["groups"] },
      conformIdTokenClaims: false,
      features: { devInteractions: { enabled: false } },
      ttl: Object.fromEntries(kinds.map((kind) => [kind, LIFETIME_SECONDS])),
      findAccount: (_: unknown, id: string) => ({ accountId: id, claims: (use: string) => this.claims(id, use) }),
    };
  }

  private claims(id: string, use: string): object {
    const account = this.accounts.get(id);
    const groups = account?.groupsIn === use ? account.groups : undefined;
    return { sub: id, name: account?.name, email: `${id}@example.com`, email_verified: true, groups };
  }
}

/** The provider's own sign-in page. It takes any user name, and none cancels. */
async function interact(oidc: Oidc, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET") {
    const form = `<form method="post"><label>User name <input name="user"></label><button>Continue</button></form>`;
    return void response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${form}`);
  }
  const accountId = new URLSearchParams(await text(request)).get("user");
  if (!accountId) return oidc.interactionFinished(request, response, { error: "access_denied" });
  const grant = new oidc.Grant({ accountId, clientId: CLIENT_ID });
  grant.addOIDCScope(SCOPES);
  await oidc.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}
