import type * as wire from "./generated/protocol";

/** A failed request. `message` is written for people; `status` is 0 if no answer came. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export type AskAnswer = wire.ApprovalAnswer | wire.ActionAnswer | wire.DialogAnswer | wire.PermissionAnswer;

export interface ApiOptions {
  /** The deployment's address, ending in a slash. */
  baseUrl: string;
  onSignedOut?: () => void;
  fetch?: typeof fetch;
}

/** In milliseconds; `to` is not included. */
export type Span = { from?: number; to?: number };

export type AuditFilter = Span & {
  person?: string;
  action?: wire.AuditAction;
  agent?: string;
  threadId?: string;
  q?: string;
};

export type Shelf = "pinned" | "archived";

export interface Api {
  signInOptions(): Promise<wire.SignInOptions>;
  signIn(body: wire.SignIn): Promise<void>;
  acceptInvitation(body: wire.InvitationCode): Promise<void>;
  /** A link that signs you in on another device. */
  makeOwnLink(): Promise<wire.Invitation>;
  signOut(): Promise<void>;
  session(): Promise<wire.Session>;
  updateSettings(patch: wire.SettingsPatch): Promise<wire.Settings>;
  agents(): Promise<wire.AgentList>;
  models(agent: wire.NewAgent): Promise<wire.ModelList>;
  addAgent(agent: wire.NewAgent): Promise<wire.AgentInfo>;
  removeAgent(id: string): Promise<void>;
  /** The folders directly inside one that the agent may work in. */
  folders(agentId: string, inside: string): Promise<wire.FolderList>;
  threads(query?: {
    q?: string;
    appId?: string;
    shelf?: Shelf;
    cursor?: string;
    limit?: number;
  }): Promise<wire.ThreadList>;
  search(query: { q: string; cursor?: string; limit?: number }): Promise<wire.SearchResults>;
  exportUrl(threadId: string, format: "md" | "json"): string;
  /** The file is one that was exported as JSON. */
  importThread(file: Blob): Promise<wire.Thread>;
  createThread(body: wire.NewThread): Promise<wire.Thread>;
  thread(id: string, query?: { before?: string; limit?: number }): Promise<wire.Thread>;
  updateThread(id: string, patch: wire.ThreadPatch): Promise<void>;
  deleteThread(id: string): Promise<void>;
  send(threadId: string, message: wire.NewMessage): Promise<wire.MessageAccepted>;
  /** Reads forward. From a replaced message, it gives that earlier version. */
  messages(threadId: string, query: { from: string; limit?: number }): Promise<wire.MessagePage>;
  retry(threadId: string, answerId: string, retry: wire.NewRetry): Promise<wire.MessageAccepted>;
  fork(threadId: string, fork: wire.NewFork): Promise<wire.Thread>;
  withdraw(threadId: string, messageId: string): Promise<void>;
  interrupt(threadId: string): Promise<void>;
  answer(askId: string, answer: AskAnswer): Promise<wire.AskSettled>;
  press(threadId: string, messageId: string, buttonId: string): Promise<void>;
  /** In a thread, this starts its agent if that is the only way to learn its commands. */
  commands(threadId?: string): Promise<wire.CommandList>;
  /** Without `start`, an agent that is not running gives what it last said, which may be nothing. */
  controls(threadId: string, query?: { start?: "true" }): Promise<wire.AgentControls>;
  setOption(threadId: string, change: wire.OptionChange): Promise<wire.AgentControls>;
  mcpTokens(): Promise<wire.McpTokenList>;
  mintMcpToken(token: wire.NewMcpToken): Promise<wire.MintedMcpToken>;
  revokeMcpToken(id: string): Promise<void>;
  /** In a thread, the list also has the tools that its open apps offer. */
  tools(threadId?: string): Promise<wire.ToolList>;
  switches(threadId: string): Promise<wire.Switches>;
  changeSwitches(threadId: string, changes: wire.Switches): Promise<wire.Switches>;
  call(threadId: string, call: wire.NewCall): Promise<wire.MessageAccepted>;
  calls(threadId: string, query?: { callId?: string }): Promise<wire.CallList>;
  blob(threadId: string, hash: string): Promise<string>;
  viewSource(threadId: string, viewId: string): Promise<string>;
  createFrame(threadId: string, request: wire.FrameRequest): Promise<wire.Frame>;
  apps(): Promise<wire.MiniAppList>;
  appToken(id: string): Promise<wire.AppToken>;
  /** The server fetches the app, and says what would keep it from being framed or from connecting. */
  checkApp(id: string): Promise<wire.AppCheck>;
  allowances(): Promise<wire.AllowanceList>;
  allowSite(allowance: wire.NewSiteAllowance): Promise<void>;
  revokeAllowance(tool: string): Promise<void>;
  devices(): Promise<wire.DeviceList>;
  makePairingCode(): Promise<wire.Pairing>;
  revokeDevice(id: string): Promise<void>;
  threadDevice(threadId: string): Promise<wire.ThreadDevice>;
  pickDevice(threadId: string, pick: wire.DevicePick): Promise<wire.ThreadDevice>;
  prompts(): Promise<wire.PromptList>;
  promptText(request: wire.PromptRequest): Promise<wire.PromptText>;
  connections(): Promise<wire.ConnectionList>;
  addConnection(connection: wire.NewConnection): Promise<void>;
  removeConnection(id: string): Promise<void>;
  restartConnection(id: string): Promise<void>;
  signInToConnection(id: string): Promise<wire.SignInStart>;
  signOutOfConnection(id: string): Promise<void>;
  inbox(): Promise<wire.Inbox>;
  push(): Promise<wire.PushSettings>;
  subscribeToPush(subscription: wire.NewPushSubscription): Promise<wire.PushSubscriptionInfo>;
  unsubscribeFromPush(id: string): Promise<void>;
  testPush(id: string): Promise<void>;
  transcribe(wav: Blob, signal?: AbortSignal): Promise<wire.Transcript>;
  /** Only during a voice conversation. */
  speech(request: wire.SpeechRequest, signal?: AbortSignal): Promise<ArrayBuffer>;
  apiTokens(): Promise<wire.ApiTokenList>;
  mintApiToken(token: wire.NewApiToken): Promise<wire.MintedApiToken>;
  revokeApiToken(id: string): Promise<void>;
  /** Not found while credits are off. */
  balance(): Promise<wire.Balance>;
  threadCost(threadId: string): Promise<wire.ThreadCost>;
  people(): Promise<wire.PersonList>;
  invite(person: wire.NewPerson): Promise<wire.Invitation>;
  /** The new link replaces any that is unused. */
  inviteAgain(personId: string): Promise<wire.Invitation>;
  changePerson(id: string, patch: wire.PersonPatch): Promise<wire.Profile>;
  usage(span?: Span): Promise<wire.UsageReport>;
  audit(query?: AuditFilter & { cursor?: string; limit?: number }): Promise<wire.AuditPage>;
  auditExportUrl(filter: AuditFilter, format: "jsonl" | "csv"): string;
}

export function createApi(options: ApiOptions): Api {
  async function bytes(method: string, route: string, body?: object, signal?: AbortSignal): Promise<ArrayBuffer> {
    let init: RequestInit = { method };
    if (body instanceof Blob) init = { method, body };
    else if (body) init = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    let response: Response;
    let answer: ArrayBuffer;
    try {
      response = await (options.fetch ?? fetch)(new URL(`api/${route}`, options.baseUrl), { ...init, signal });
      answer = await response.arrayBuffer();
    } catch {
      throw new ApiError(
        0,
        "unreachable",
        "Sidelight cannot be reached. Check your connection, and that it is running.",
      );
    }
    if (response.ok) return answer;
    if (response.status === 401) options.onSignedOut?.();
    throw refusal(response.status, new TextDecoder().decode(answer));
  }

  const text = async (method: string, route: string, body?: object, signal?: AbortSignal): Promise<string> =>
    new TextDecoder().decode(await bytes(method, route, body, signal));
  const json = async <T>(method: string, route: string, body?: object, signal?: AbortSignal): Promise<T> =>
    JSON.parse(await text(method, route, body, signal)) as T;
  const nothing = async (method: string, route: string, body?: object): Promise<void> =>
    void (await text(method, route, body));

  return {
    signInOptions: () => json("GET", "login"),
    signIn: (body) => nothing("POST", "login", body),
    acceptInvitation: (body) => nothing("POST", "login/invitation", body),
    makeOwnLink: () => json("POST", "login/link"),
    signOut: () => nothing("POST", "logout"),
    session: () => json("GET", "session"),
    updateSettings: (patch) => json("PATCH", "settings", patch),
    agents: () => json("GET", "agents"),
    models: (agent) => json("POST", "agents/models", agent),
    addAgent: (agent) => json("POST", "agents", agent),
    removeAgent: (id) => nothing("DELETE", path`agents/${id}`),
    folders: (agentId, inside) => json("GET", path`agents/${agentId}/folders` + search({ inside })),
    threads: (query) => json("GET", `threads${search(query)}`),
    search: (query) => json("GET", `search${search(query)}`),
    exportUrl: (threadId, format) =>
      new URL(path`api/threads/${threadId}/export` + search({ format }), options.baseUrl).href,
    importThread: (file) => json("POST", "threads/import", new Blob([file], { type: "application/json" })),
    createThread: (body) => json("POST", "threads", body),
    thread: (id, query) => json("GET", path`threads/${id}` + search(query)),
    updateThread: (id, patch) => nothing("PATCH", path`threads/${id}`, patch),
    deleteThread: (id) => nothing("DELETE", path`threads/${id}`),
    send: (threadId, message) => json("POST", path`threads/${threadId}/messages`, message),
    messages: (threadId, query) => json("GET", path`threads/${threadId}/messages` + search(query)),
    retry: (threadId, answerId, retry) => json("POST", path`threads/${threadId}/messages/${answerId}/retry`, retry),
    fork: (threadId, fork) => json("POST", path`threads/${threadId}/fork`, fork),
    withdraw: (threadId, messageId) => nothing("DELETE", path`threads/${threadId}/queue/${messageId}`),
    interrupt: (threadId) => nothing("POST", path`threads/${threadId}/interrupt`),
    answer: (askId, answer) => json("POST", path`asks/${askId}/answer`, answer),
    press: (threadId, messageId, buttonId) =>
      nothing("POST", path`threads/${threadId}/messages/${messageId}/buttons/${buttonId}`),
    commands: (threadId) => json("GET", threadId === undefined ? "commands" : path`threads/${threadId}/commands`),
    controls: (threadId, query) => json("GET", path`threads/${threadId}/agent` + search(query)),
    setOption: (threadId, change) => json("PATCH", path`threads/${threadId}/agent`, change),
    mcpTokens: () => json("GET", "mcp-tokens"),
    mintMcpToken: (token) => json("POST", "mcp-tokens", token),
    revokeMcpToken: (id) => nothing("DELETE", path`mcp-tokens/${id}`),
    tools: (threadId) => json("GET", threadId === undefined ? "tools" : path`threads/${threadId}/tools`),
    switches: (threadId) => json("GET", path`threads/${threadId}/switches`),
    changeSwitches: (threadId, changes) => json("PATCH", path`threads/${threadId}/switches`, changes),
    call: (threadId, call) => json("POST", path`threads/${threadId}/calls`, call),
    calls: (threadId, query) => json("GET", path`threads/${threadId}/calls` + search(query)),
    blob: (threadId, hash) => text("GET", path`threads/${threadId}/blobs/${hash}`),
    viewSource: (threadId, viewId) => text("GET", path`threads/${threadId}/views/${viewId}/source`),
    createFrame: (threadId, request) => json("POST", path`threads/${threadId}/frames`, request),
    apps: () => json("GET", "apps"),
    appToken: (id) => json("POST", path`apps/${id}/token`),
    checkApp: (id) => json("POST", path`apps/${id}/check`),
    allowances: () => json("GET", "allowances"),
    allowSite: (allowance) => nothing("POST", "allowances", allowance),
    revokeAllowance: (tool) => nothing("DELETE", path`allowances/${tool}`),
    devices: () => json("GET", "devices"),
    makePairingCode: () => json("POST", "devices/pairing"),
    revokeDevice: (id) => nothing("DELETE", path`devices/${id}`),
    threadDevice: (threadId) => json("GET", path`threads/${threadId}/device`),
    pickDevice: (threadId, pick) => json("POST", path`threads/${threadId}/device`, pick),
    prompts: () => json("GET", "prompts"),
    promptText: (request) => json("POST", "prompts/text", request),
    connections: () => json("GET", "connections"),
    addConnection: (connection) => nothing("POST", "connections", connection),
    removeConnection: (id) => nothing("DELETE", path`connections/${id}`),
    restartConnection: (id) => nothing("POST", path`connections/${id}/restart`),
    signInToConnection: (id) => json("POST", path`connections/${id}/sign-in`),
    signOutOfConnection: (id) => nothing("POST", path`connections/${id}/sign-out`),
    inbox: () => json("GET", "inbox"),
    push: () => json("GET", "push"),
    subscribeToPush: (subscription) => json("POST", "push", subscription),
    unsubscribeFromPush: (id) => nothing("DELETE", path`push/${id}`),
    testPush: (id) => nothing("POST", path`push/${id}/test`),
    transcribe: (wav, signal) => json("POST", "voice/transcriptions", wav, signal),
    speech: (request, signal) => bytes("POST", "voice/speech", request, signal),
    apiTokens: () => json("GET", "tokens"),
    mintApiToken: (token) => json("POST", "tokens", token),
    revokeApiToken: (id) => nothing("DELETE", path`tokens/${id}`),
    balance: () => json("GET", "credits"),
    threadCost: (threadId) => json("GET", path`threads/${threadId}/cost`),
    people: () => json("GET", "admin/people"),
    invite: (person) => json("POST", "admin/people", person),
    inviteAgain: (personId) => json("POST", path`admin/people/${personId}/link`),
    changePerson: (id, patch) => json("PATCH", path`admin/people/${id}`, patch),
    usage: (span) => json("GET", `admin/usage${search(span)}`),
    audit: (query) => json("GET", `admin/audit${search(query)}`),
    auditExportUrl: (filter, format) =>
      new URL(`api/admin/audit/export${search({ ...filter, format })}`, options.baseUrl).href,
  };
}

function path(literals: TemplateStringsArray, ...segments: string[]): string {
  return String.raw(literals, ...segments.map(encodeURIComponent));
}

function search(query: Record<string, string | number | undefined> = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : "";
}

function refusal(status: number, body: string): ApiError {
  try {
    const { error } = JSON.parse(body) as wire.ErrorBody;
    if (typeof error.message === "string") return new ApiError(status, error.code, error.message);
  } catch {
    // A proxy in front of the server answers in its own format.
  }
  return new ApiError(status, "unexpected_answer", `The server answered with status ${status}. Try again in a moment.`);
}
