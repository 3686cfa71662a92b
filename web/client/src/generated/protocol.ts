// Made from crates/protocol by scripts/generate. Do not edit.

/**
 * What the person's groups allow, beside the agents, servers and apps that are listed for them.
 */
export type Abilities = { 
/**
 * Pairing a browser, and `browser_action`.
 */
browser: boolean, 
/**
 * Adding remote MCP servers.
 */
ownServers: boolean, };

export type Action = "accept" | "decline" | "cancel";

/**
 * The answer to a `form` or a `url`.
 */
export type ActionAnswer = { action: Action, 
/**
 * With `accept`: a form's values.
 */
content?: { [key in string]: JsonValue }, };

export type AgentControls = { options: Array<AgentOption>, context?: ContextUse, };

export type AgentInfo = { id: string, name: string, 
/**
 * The factory that made it, such as `anthropic`.
 */
kind: string, model?: string, origin: AgentOrigin, 
/**
 * For an agent that works in a folder: those that a thread can choose, with the usual one first. A thread
 * can also choose any folder inside them.
 */
folders?: Array<string>, };

export type AgentList = { agents: Array<AgentInfo>, defaultAgent?: string, };

export type AgentOption = { id: string, name: string, description?: string, 
/**
 * `mode`, `model`, `thought_level`, or a word of the agent's own.
 */
category?: string, value: OptionValue, 
/**
 * Empty for a switch.
 */
choices: Array<OptionChoice>, };

export type AgentOrigin = "configured" | "found" | "added";

/**
 * A remembered "always allow".
 */
export type Allowance = { 
/**
 * For a site on which clicks and typing go unasked, `sidelight.browser_action@{origin}`.
 */
tool: string, createdAt: number, };

export type AllowanceList = { allowances: Array<Allowance>, };

export type ApiToken = { id: string, name: string, scopes: Array<TokenScope>, createdAt: number, expiresAt: number, 
/**
 * To within an hour.
 */
usedAt?: number, };

export type ApiTokenList = { 
/**
 * Oldest first.
 */
tokens: Array<ApiToken>, };

/**
 * What the server learns by fetching an app.
 */
export type AppCheck = { findings: Array<AppFinding>, };

/**
 * CSP sources.
 */
export type AppCsp = { connectDomains: Array<string>, resourceDomains: Array<string>, frameDomains: Array<string>, baseUriDomains: Array<string>, };

export type AppDialect = "mcp" | "openai";

export type AppFinding = { code: string, message: string, 
/**
 * True if no browser can show the app in a frame. Other findings may not apply to a signed-in browser.
 */
blocking: boolean, };

export type AppIcon = "app-window" | "bar-chart" | "file-search" | "line-chart" | "route" | "stethoscope" | "table";

/**
 * What a host needs to start an app.
 */
export type AppLaunch = { manifest: AppManifest, 
/**
 * What it last saved with `ui/set-view-state`.
 */
state?: { [key in string]: JsonValue }, 
/**
 * False if its server has been removed, so that its calls will fail.
 */
hasSource: boolean, };

/**
 * What an app's metadata said when it was shown, after checking.
 */
export type AppManifest = { dialect: AppDialect, 
/**
 * The tool, as MCP lists it.
 */
tool: { [key in string]: JsonValue }, csp: AppCsp, permissions: Array<AppPermission>, 
/**
 * Absent if the resource names none.
 */
availableDisplayModes?: Array<DisplayMode>, preferredDisplayMode?: DisplayMode, 
/**
 * What the metadata asked for and did not get, in words.
 */
warnings: Array<string>, };

/**
 * The two ends of a JSON-RPC request.
 */
export type AppOutcome = { "kind": "result", result: { [key in string]: JsonValue }, } | { "kind": "error", code: number, message: string, };

export type AppPermission = "camera" | "microphone" | "geolocation" | "clipboardWrite";

export type AppRef = { 
/**
 * The id of the source, the only one that the app can call.
 */
source: string, sourceName: string, 
/**
 * The real name of the tool that showed it.
 */
tool: string, uri: string, prefersBorder?: boolean, 
/**
 * Why its HTML could not be had. Such a view has no frame.
 */
failure?: string, };

/**
 * A JWT that tells one app who the person is.
 */
export type AppToken = { token: string, 
/**
 * ISO 8601.
 */
expiresAt: string, };

export type Approval = { 
/**
 * The tool part that waits for the answer.
 */
callId: string, 
/**
 * A sentence that a person can judge. The host writes it, never the model.
 */
summary: string, 
/**
 * The real name, `source.tool`.
 */
tool: string, description: string, 
/**
 * A hash of the tool's definition. The approval covers this definition only.
 */
definitionHash: string, 
/**
 * The name of the agent that asks, or "You".
 */
requester: string, 
/**
 * False where `[policy]` says to ask every time.
 */
canRemember: boolean, 
/**
 * The name of a source, if the answer stands for all that its apps call in this thread.
 */
coversSource?: string, 
/**
 * The surface in which the tool will run, if a page offers it. It runs in no other.
 */
surfaceId?: string, 
/**
 * A JSON Schema of an object, whose properties are the arguments that the answer's `patch` may change.
 */
editable?: { [key in string]: JsonValue }, 
/**
 * Present if it is for one step in the person's browser. `remember` then allows ordinary steps on that site.
 */
step?: StepApproval, arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

export type ApprovalAnswer = { decision: Decision, 
/**
 * With `allow`: stop asking for this tool.
 */
remember?: boolean, 
/**
 * Changes to the arguments that the approval offers as editable. Null removes one. Other keys are dropped.
 */
patch?: { [key in string]: JsonValue }, };

export type Arguments = { arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

/**
 * Something that waits for a person.
 */
export type Ask = { id: string, createdAt: number, expiresAt: number, 
/**
 * The app whose call waits. Such an ask belongs to no turn.
 */
viewId?: string, 
/**
 * True if it outlasts its turn and a restart. If what asked has gone by then, the answer starts a new turn.
 */
standing?: boolean, } & ({ "kind": "approval" } & Approval | { "kind": "form" } & FormQuestion | { "kind": "url" } & UrlQuestion | { "kind": "permission" } & Permission | { "kind": "confirm" } & Dialog | { "kind": "select" } & Dialog | { "kind": "input" } & Dialog | { "kind": "editor" } & Dialog | { "kind": "grant" } & GrantQuestion);

export type AskOutcome = "answered" | "denied" | "cancelled" | "expired" | "interrupted" | "unavailable";

export type AskSettled = { outcome: AskOutcome, };

/**
 * Until it is sent, its bytes are at `/api/uploads/{id}`; afterwards at `/api/threads/{id}/files/{hash}`.
 */
export type Attachment = { id: string, name: string, 
/**
 * Told from its content, not its name.
 */
format: FileFormat, mimeType: string, bytes: number, hash: string, 
/**
 * The hash of the text that a model reads, among the thread's blobs. Absent for an image and a scanned PDF.
 */
textHash?: string, pages?: number, };

export type AuditAction = "call" | "agentTool" | "read" | "answer" | "allowed" | "sent" | "signIn" | "signOut" | "tokenMinted" | "tokenRevoked" | "browserPaired" | "browserRevoked" | "serverAdded" | "serverRemoved" | "invited" | "personChanged" | "agentAdded" | "agentRemoved" | "auditExported";

export type AuditEntry = { id: string, at: number, 
/**
 * Who did it, or on whose behalf it was done. Empty for a stranger's failed sign-in.
 */
person: string, 
/**
 * As it is now.
 */
personName: string, action: AuditAction, 
/**
 * The tool, token, person or agent that it was done to; for a sign-in, the way in.
 */
subject: string, 
/**
 * The id of the agent, or of the MCP client's token, that made the call.
 */
agent?: string, 
/**
 * For a call `chat`, `agent`, `mcp` or `app:{view id}`; otherwise `browser`, `owner token` or `token:{name}`.
 */
surface: string, threadId?: string, 
/**
 * A call's state or an ask's outcome; otherwise `done` or `failed`.
 */
outcome: string, 
/**
 * For a call `arguments`, `basis` and `decidedBy`; for an answer `callId`, `arguments` and `answer`.
 */
details: { [key in string]: JsonValue }, };

export type AuditPage = { 
/**
 * Latest first.
 */
entries: Array<AuditEntry>, 
/**
 * Pass it as `cursor` for the next page.
 */
nextCursor?: string, 
/**
 * Absent if entries are kept for ever.
 */
retentionDays?: number, };

export type Balance = { 
/**
 * The person's own first, and then those of their groups that have a limit.
 */
budgets: Array<Budget>, 
/**
 * When the next period begins.
 */
renewsAt: number, };

/**
 * The rule that decided a call.
 */
export type Basis = "policy" | "remembered" | "builtIn" | "readOnly" | "asked" | "thread";

/**
 * Parts that an agent showed together.
 */
export type Block = { 
/**
 * Unique in its thread. Showing the same id again replaces the block where it stands.
 */
id: string, parts: Array<RichPart>, 
/**
 * Stands for the parts where they cannot be drawn.
 */
text: string, 
/**
 * The agent that posted it, whose handler gets its presses. Absent for `show_parts`.
 */
poster?: string, 
/**
 * The poster's own. The host reads none of it.
 */
metadata?: { [key in string]: JsonValue }, };

export type BrowserCode = "SELECTOR_NOT_FOUND" | "HOST_NOT_ALLOWED" | "HOST_PERMISSION_REQUIRED" | "EXTENSION_OFFLINE" | "EXTENSION_PAUSED" | "NOT_PAIRED" | "AUTH_TIMEOUT" | "AUTH_DENIED" | "TARGET_CHANGED" | "EXECUTION_ERROR" | "EXECUTION_TIMEOUT" | "OUT_OF_CREDITS";

export type BrowserStep = { "type": "extract", label?: string, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "read_dom", page?: number, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "summarize_visible_text", filter?: TextFilter, page?: number, } | { "type": "outline", page?: number, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "find", text: string, } | { "type": "screenshot" } | { "type": "list_tabs" } | { "type": "list_page_tools" } | { "type": "open_tab", url: string, } | { "type": "navigate", url: string, } | { "type": "focus_tab", host?: string, tabId?: number, } | { "type": "scroll", direction: Direction, pixels?: number, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "wait", text?: string, ms?: number, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "click", label?: string, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "fill_field", value: string, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "select", value: string, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "press_key", key: string, 
/**
 * CSS. It also matches in shadow roots and granted frames.
 */
selector?: string, 
/**
 * From an outline or from `find`.
 */
ref?: string, } | { "type": "close_tab", tabId?: number, } | { "type": "call_page_tool", name: string, arguments: { [key in string]: JsonValue }, } | { "type": "answer_dialog", accept: boolean, value?: string, };

/**
 * One step, delivered once.
 */
export type BrowserTask = { id: string, 
/**
 * Each thread has a tab that it works in.
 */
threadId: string, 
/**
 * The agent's own words, for the log.
 */
summary: string, step: BrowserStep, 
/**
 * A changing step comes without this first, and is then only inspected.
 */
binding?: string, 
/**
 * After this long the server no longer waits, and nothing more may be done.
 */
timeLeftMs: number, offLimits: Array<HostRule>, };

export type Budget = { 
/**
 * Absent for the person's own.
 */
group?: string, 
/**
 * In this period, with what is set aside for requests under way.
 */
spent: number, 
/**
 * Absent if there is none.
 */
limit?: number, };

export type Button = { 
/**
 * The host's. Press it at `/api/threads/{id}/messages/{messageId}/buttons/{buttonId}`.
 */
id: string, label: string, action: string, data?: JsonValue, style: ButtonStyle, 
/**
 * False if it works only once.
 */
repeatable: boolean, pressed: boolean, };

export type ButtonStyle = "primary" | "secondary" | "danger";

export type CallList = { 
/**
 * Oldest first.
 */
calls: Array<CallRecord>, };

/**
 * The gateway's record of one call.
 */
export type CallRecord = { id: string, 
/**
 * `agent:<id>`, `user:<id>` or `app:<view id>`.
 */
caller: string, tool: string, basis: Basis, 
/**
 * The person who allowed or refused it.
 */
decidedBy?: string, decidedAt: number, state: CallState, arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

export type CallState = "streaming" | "pending" | "waiting" | "running" | "done" | "failed" | "denied" | "cancelled" | "unknown";

export type CallStep = { 
/**
 * Such as `Click button "Save"`. It may quote a page.
 */
title: string, state: CallState, 
/**
 * The origin that it acted on.
 */
site?: string, 
/**
 * Why it failed, with its code.
 */
problem?: Problem, 
/**
 * A JPEG, stored as base64.
 */
screenshot?: Handle, };

export type CallSteps = { 
/**
 * The name of the device that runs them.
 */
place: string, list: Array<CallStep>, };

export type Change = { "type": "snapshot", thread: Thread, } | { "type": "thread.updated", title: string, agent: string | null, } | { "type": "thread.moved", folder: string | null, } | { "type": "thread.filed", pinned: boolean, archived: boolean, } | { "type": "thread.rewound", messageId: string, } | { "type": "message.queued", message: Message, } | { "type": "message.withdrawn", messageId: string, } | { "type": "message.added", message: Message, } | { "type": "turn.started", message: Message, } | { "type": "text.delta", messageId: string, text: string, } | { "type": "reasoning.delta", messageId: string, text: string, } | { "type": "arguments.delta", messageId: string, callId: string, text: string, } | { "type": "part.set", messageId: string, index: number, part: Part, } | { "type": "turn.retrying", retry: Retry, } | { "type": "ask.opened", ask: Ask, } | { "type": "ask.withheld" } | { "type": "ask.closed", askId: string, outcome: AskOutcome, } | { "type": "message.ended", messageId: string, ending: Ending, } | { "type": "turn.ended", reason: EndReason, error?: Problem, };

export type Chart = { kind: ChartKind, title: string, stacked: boolean, x: ChartAxis, yTitle: string, series: Array<ChartSeries>, 
/**
 * What a scatter chart's points are called.
 */
names?: ChartNames, };

/**
 * It has one entry for each row of the chart's table.
 */
export type ChartAxis = { field: string, title: string, scale: ChartScale, 
/**
 * A number, a category's place, or milliseconds since 1970 on the clock of `zone`. They never fall. Bars are
 * evenly spaced whatever these are.
 */
values: Array<number>, 
/**
 * As they were written.
 */
labels: Array<string>, unit: ChartUnit, 
/**
 * Such as `UTC+02:00`. It is empty for times that name none.
 */
zone: string, };

export type ChartKind = "bar" | "line" | "area" | "scatter";

export type ChartNames = { field: string, values: Array<string>, };

export type ChartScale = "category" | "number" | "time";

export type ChartSeries = { name: string, unit: ChartUnit, 
/**
 * The rows in which it has an entry, in order.
 */
rows: Array<number>, 
/**
 * One for each of `rows`. Null is a gap.
 */
values: Array<number | null>, };

export type ChartUnit = { prefix: string, suffix: string, };

export type ClientFrame = { "type": "hello", version: number, capabilities: Array<string>, } | { "type": "subscribe", threadId: string, after: number, } | { "type": "unsubscribe", threadId: string, } | { "type": "active" } | { "type": "reply", requestId: string, reply: TabReply, } | { "type": "appRequest", requestId: string, threadId: string, viewId: string, method: string, params: { [key in string]: JsonValue }, } | { "type": "appCancel", requestId: string, } | { "type": "offer", threadId: string, viewId: string, pinned: boolean, tools: Array<JsonValue>, } | { "type": "miniAppOffer", threadId: string, surfaceId: string, tools: Array<JsonValue>, } | { "type": "miniAppClosed", threadId: string, surfaceId: string, } | { "type": "presence", looking: boolean, } | { "type": "voiceStart", threadId: string, } | { "type": "voiceEnd" } | { "type": "ping" };

export type CodePart = { code: string, language?: string, path?: string, };

export type Command = { 
/**
 * Without the slash. No two differ only in case.
 */
name: string, description?: string, argumentHint?: string, source: CommandSource, prompt?: PromptInfo, };

export type CommandList = { 
/**
 * Built-in ones first, then the agent's, then prompts.
 */
commands: Array<Command>, 
/**
 * Why the agent's commands are missing this time. Ask again later.
 */
problem?: Problem, };

export type CommandSource = "builtIn" | "agent" | "prompt";

export type ConnectionList = { connections: Array<McpConnection>, skipped: Array<SkippedEntry>, };

/**
 * A block keeps any other field that its tool gave it, and may be of a type that is not listed here.
 */
export type Content = { "type": "text", text: string, } | { "type": "image", mimeType: string, data: string, } | { "type": "audio", mimeType: string, data: string, } | { "type": "resource", resource: ResourceContents, } | { "type": "resource_link", uri: string, name: string, };

/**
 * How full the agent's context window is, in tokens.
 */
export type ContextUse = { used: number, size: number, 
/**
 * Of the whole session, as the agent reckons it.
 */
cost?: Cost, };

export type Cost = { amount: number, 
/**
 * ISO 4217.
 */
currency: string, };

export type CostItem = { kind: CostKind, 
/**
 * An agent's id, a tool's real name, `conversation` or `dictation`.
 */
name: string, credits: number, };

export type CostKind = "model" | "tool" | "voice";

export type Decision = "allow" | "deny";

export type Device = { id: string, name: string, state: DeviceState, 
/**
 * When it was first paired.
 */
pairedAt: number, 
/**
 * When it last connected, went away or was in use.
 */
lastSeenAt: number, };

export type DeviceList = { 
/**
 * In the order in which a thread would choose them.
 */
devices: Array<Device>, };

export type DevicePick = { 
/**
 * Leave it out to use the one seen last.
 */
deviceId?: string, };

/**
 * What the person has set in the extension.
 */
export type DeviceSettings = { name: string, paused: boolean, 
/**
 * Present if it sleeps between sessions.
 */
push?: PushTarget, };

export type DeviceState = "connected" | "asleep" | "offline" | "paused";

export type Dialog = { 
/**
 * The `ask_user` call that waits, if one does.
 */
callId?: string, 
/**
 * The name of the agent that asks.
 */
requester: string, 
/**
 * The agent writes it, and the message.
 */
title: string, message?: string, 
/**
 * For a `select`: from 1 to 64, all different.
 */
options?: Array<string>, placeholder?: string, 
/**
 * The text that an `input` or an `editor` starts with.
 */
prefill?: string, };

/**
 * It has exactly one field: `confirmed` for a `confirm`, `value` for the others, or `cancelled: true` for any.
 */
export type DialogAnswer = { value?: string, confirmed?: boolean, cancelled?: boolean, };

export type DiffPart = { path: string, 
/**
 * The hunks of a unified diff, each from its `@@` line, with no file header.
 */
patch: string, added: number, removed: number, };

export type Direction = "up" | "down";

export type DisplayMode = "inline" | "fullscreen" | "pip";

export type Edit = { 
/**
 * The arguments as the agent wrote them.
 */
proposed: Arguments, 
/**
 * The keys that the person changed.
 */
changed: Array<string>, 
/**
 * What the model is told of it.
 */
note: string, };

export type EndReason = "done" | "interrupted" | "failed";

export type Ending = { reason: EndReason, 
/**
 * Why it failed, or what interrupted it if that was not Stop.
 */
error?: Problem, usage?: Usage, 
/**
 * The model that answered, if the agent names one.
 */
model?: string, 
/**
 * How full the model's context window was, if its size is known.
 */
context?: ContextUse, };

export type Entrypoint = "global" | "thread";

/**
 * The body of every HTTP error.
 */
export type ErrorBody = { error: Problem, };

/**
 * One entry of a thread's log. Numbers rise by one; only a `snapshot` may jump.
 */
export type Event = { seq: number, } & ({ "type": "snapshot", thread: Thread, } | { "type": "thread.updated", title: string, agent: string | null, } | { "type": "thread.moved", folder: string | null, } | { "type": "thread.filed", pinned: boolean, archived: boolean, } | { "type": "thread.rewound", messageId: string, } | { "type": "message.queued", message: Message, } | { "type": "message.withdrawn", messageId: string, } | { "type": "message.added", message: Message, } | { "type": "turn.started", message: Message, } | { "type": "text.delta", messageId: string, text: string, } | { "type": "reasoning.delta", messageId: string, text: string, } | { "type": "arguments.delta", messageId: string, callId: string, text: string, } | { "type": "part.set", messageId: string, index: number, part: Part, } | { "type": "turn.retrying", retry: Retry, } | { "type": "ask.opened", ask: Ask, } | { "type": "ask.withheld" } | { "type": "ask.closed", askId: string, outcome: AskOutcome, } | { "type": "message.ended", messageId: string, ending: Ending, } | { "type": "turn.ended", reason: EndReason, error?: Problem, });

export type FileFormat = "image" | "pdf" | "text";

export type FilePart = { path: string, 
/**
 * One line, or the first and the last.
 */
lines?: Array<number>, };

export type FolderList = { 
/**
 * Whole paths, sorted. Hidden folders are left out.
 */
folders: Array<string>, };

/**
 * A source asks the person to fill in a form.
 */
export type FormQuestion = { callId?: string, 
/**
 * The name of the source or the agent.
 */
requester: string, 
/**
 * The source writes it.
 */
message: string, 
/**
 * A JSON Schema of an object, as MCP elicitation defines it. It may have no properties.
 */
schema: { [key in string]: JsonValue }, };

export type Frame = { 
/**
 * Signed and short-lived. It may be relative to the page.
 */
url: string, 
/**
 * The `origin` of the frame's messages; `"null"` if it is opaque.
 */
origin: string, app?: AppLaunch, };

export type FrameRequest = { 
/**
 * Leave it out for a blank preview frame, in which only the host's script runs.
 */
viewId?: string, 
/**
 * True where the probe failed: the frame comes from the host's name, with an opaque origin.
 */
opaque: boolean, };

export type FromDevice = { "type": "pair", version: number, code: string, installId: string, name: string, } | { "type": "auth", version: number, credential: string, settings: DeviceSettings, running: Array<string>, } | { "type": "update", settings: DeviceSettings, } | { "type": "active" } | { "type": "reply", taskId: string, outcome: StepOutcome, } | { "type": "granted", id: string, granted: boolean, } | { "type": "unpair" } | { "type": "ping" };

/**
 * A step waits until the person grants a site in the extension. Elsewhere it can only be refused.
 */
export type GrantQuestion = { callId: string, requester: string, origin: string, deviceName: string, };

/**
 * A stored body, at `/api/threads/{id}/blobs/{hash}`.
 */
export type Handle = { hash: string, bytes: number, 
/**
 * True if it stands for a value that is not a string, written as JSON.
 */
json?: boolean, };

/**
 * A host that the extension must not touch, whatever was granted.
 */
export type HostRule = { 
/**
 * As `URL.hostname` gives it, with no trailing dot.
 */
host: string, 
/**
 * Any port, if absent.
 */
port?: number, subdomains: boolean, };

export type ImagePart = { 
/**
 * A `data:image/` URL, or an http(s) one, which a client must not load without a click.
 */
url: string, alt: string, };

export type Inbox = { 
/**
 * The oldest first; at most 500.
 */
items: Array<InboxItem>, };

export type InboxItem = { thread: ThreadSummary, ask: Ask, 
/**
 * The ask in one sentence.
 */
summary: string, };

/**
 * A link that signs one browser in, once. It is shown only now.
 */
export type Invitation = { person: Profile, 
/**
 * `invite#CODE` under the home URL.
 */
url: string, expiresAt: number, };

export type InvitationCode = { code: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * Set in the configuration file's `[limits]`, under the same names in snake_case.
 */
export type Limits = { messageChars: number, queuedMessages: number, bodyBytes: number, jsonDepth: number, jsonValues: number, attachmentBytes: number, imageBytes: number, attachmentsPerMessage: number, importBytes: number, instructionsChars: number, listedTools: number, viewBytes: number, appBytes: number, appStateBytes: number, chartPoints: number, partsBytes: number, resultBytes: number, resultCharsForModel: number, callsPerTurn: number, callSeconds: number, longCallSeconds: number, appCallSeconds: number, appTokenSeconds: number, browserSteps: number, browserStepSeconds: number, browserWakeSeconds: number, pendingSeconds: number, askSeconds: number, stallSeconds: number, frameMessagesPerSecond: number, requestsPerMinute: number, messagesPerMinute: number, longTurnSeconds: number, awaySeconds: number, leaseSeconds: number, drainSeconds: number, };

export type LinkPart = { 
/**
 * http, https, mailto or tel.
 */
url: string, title: string, };

export type McpConnection = { 
/**
 * The id of the source.
 */
id: string, name: string, transport: McpTransport, 
/**
 * The program's name, or the URL's origin. Arguments, paths and queries may hold secrets.
 */
address: string, 
/**
 * The file that names it. Absent if the person added it, and only then can they remove it.
 */
file?: string, trusted: boolean, state: McpState, 
/**
 * What went wrong, and what to do.
 */
error?: string, 
/**
 * When it will be started again.
 */
retryAt?: number, 
/**
 * The MCP revision in use.
 */
revision?: string, 
/**
 * The name and version that the server gives itself.
 */
server?: string, 
/**
 * OAuth tokens are stored for it.
 */
signedIn: boolean, tools: Array<McpTool>, skippedTools: Array<SkippedTool>, 
/**
 * Its last lines, oldest first.
 */
stderr: Array<string>, };

export type McpState = "starting" | "ready" | "needsSignIn" | "failed" | "disabled";

export type McpToken = { id: string, name: string, createdAt: number, 
/**
 * Where its calls, views and asks appear. If that thread is deleted, the next call makes another.
 */
threadId?: string, };

export type McpTokenList = { 
/**
 * The address to give to a client.
 */
url: string, 
/**
 * Oldest first.
 */
tokens: Array<McpToken>, };

export type McpTool = { name: string, title: string, description: string, readOnly: boolean, hasApp: boolean, 
/**
 * False if only its server's apps can call it.
 */
forModel: boolean, };

export type McpTransport = "stdio" | "http";

/**
 * What a person sent, or all that an agent did in one turn. A tool run by hand is a `user` message with one tool part.
 */
export type Message = { id: string, role: Role, parts: Array<Part>, createdAt: number, 
/**
 * True while a turn still writes into it.
 */
open: boolean, clientId?: string, agent?: string, 
/**
 * The name of the MCP client whose calls it holds. Such a message belongs to no turn of an agent.
 */
guest?: string, 
/**
 * How the turn that wrote it ended. Absent on what an agent posted between turns.
 */
ending?: Ending, 
/**
 * After an edit or a retry: the first of the messages that it took the place of, which can still be read.
 */
replaces?: string, 
/**
 * True if the person said it in a voice conversation.
 */
spoken?: boolean, };

export type MessageAccepted = { messageId: string, };

export type MessagePage = { 
/**
 * Oldest first.
 */
messages: Array<Message>, 
/**
 * Later messages exist. The running turn's is only in the thread itself.
 */
hasMore: boolean, };

/**
 * A web app at its own address, which opens beside the chat.
 */
export type MiniApp = { id: string, name: string, description: string, icon: AppIcon, url: string, 
/**
 * The only origin whose messages count.
 */
origin: string, 
/**
 * Whether it may have tokens.
 */
auth: boolean, 
/**
 * True for the app that is built in.
 */
sample: boolean, 
/**
 * Why it cannot be opened from this address.
 */
unavailable?: string, };

export type MiniAppList = { apps: Array<MiniApp>, problems: Array<MiniAppProblem>, };

export type MiniAppProblem = { 
/**
 * The entry that was refused. Absent if the file cannot be read, and the last good entries stand.
 */
id?: string, message: string, };

export type MintedApiToken = { 
/**
 * Shown only this once.
 */
token: string, id: string, name: string, scopes: Array<TokenScope>, createdAt: number, expiresAt: number, 
/**
 * To within an hour.
 */
usedAt?: number, };

export type MintedMcpToken = { 
/**
 * Shown only this once.
 */
token: string, id: string, name: string, createdAt: number, 
/**
 * Where its calls, views and asks appear. If that thread is deleted, the next call makes another.
 */
threadId?: string, };

export type ModelList = { 
/**
 * The suggested model comes first.
 */
models: Array<string>, };

/**
 * A model API to try out or to add, from the set-up page.
 */
export type NewAgent = { 
/**
 * `anthropic`, `openai`, `gemini`, `ollama` or `openai-compatible`.
 */
kind: string, 
/**
 * Needed to add an agent, but not to list a service's models.
 */
model?: string, baseUrl?: string, apiKey?: string, };

export type NewApiToken = { name: string, scopes: Array<TokenScope>, 
/**
 * From 1 to 366; 90 unless given.
 */
days?: number, };

/**
 * A tool run by hand.
 */
export type NewCall = { name: string, arguments: { [key in string]: JsonValue }, clientId?: string, };

/**
 * A remote server, for this person alone.
 */
export type NewConnection = { name: string, url: string, 
/**
 * Sealed, and never returned.
 */
headers?: { [key in string]: string }, };

export type NewFork = { 
/**
 * The last message that the new thread gets. It may be one that an edit or a retry has replaced.
 */
messageId: string, };

export type NewMcpToken = { 
/**
 * Approvals name the client by it.
 */
name: string, };

export type NewMessage = { 
/**
 * It may be empty if there are quotes or attachments.
 */
text: string, quotes?: Array<Quote>, 
/**
 * The ids of uploads, or of files in the message that it replaces.
 */
attachments?: Array<string>, 
/**
 * A message of the person's. It and all later ones leave the thread, which must be idle.
 */
replaces?: string, 
/**
 * The answer will be read aloud, and the agent is told so.
 */
spoken?: boolean, 
/**
 * Repeat it to retry safely: the message is sent once.
 */
clientId?: string, };

export type NewPerson = { name: string, email?: string, 
/**
 * `member` unless given.
 */
role?: PersonRole, groups?: Array<string>, };

/**
 * The keys are in base64url, as a browser gives them.
 */
export type NewPushSubscription = { endpoint: string, p256dh: string, auth: string, 
/**
 * Such as "Chrome on Android".
 */
name: string, };

export type NewRetry = { 
/**
 * The thread's agent from now on.
 */
agent?: string, 
/**
 * Repeat it to try this request again safely.
 */
clientId?: string, };

/**
 * Lets ordinary clicks and typing go unasked on one site.
 */
export type NewSiteAllowance = { 
/**
 * An address or a host name. Only its origin counts.
 */
site: string, };

export type NewThread = { agent?: string, appId?: string, 
/**
 * One of the agent's `folders`, or a folder inside one.
 */
folder?: string, };

export type OptionChange = { id: string, value: OptionValue, };

export type OptionChoice = { value: string, name: string, description?: string, };

export type OptionValue = string | boolean;

/**
 * What an agent says of a call that it runs itself.
 */
export type OwnCall = { title: string, 
/**
 * `read`, `edit`, `delete`, `move`, `search`, `execute`, `think`, `fetch`, `switch_mode` or `other`.
 */
category: string, 
/**
 * Its diffs, its output and the files that it touches.
 */
content: Array<RichPart>, };

export type Pairing = { 
/**
 * `sl1.{the chat's address in base64url}.{secret}`. It works once.
 */
code: string, expiresAt: number, };

export type Part = { "kind": "text", text: string, } | { "kind": "reasoning", text: string, } | { "kind": "tool" } & ToolPart | { "kind": "notice", text: string, } | { "kind": "rich" } & Block | { "kind": "quote" } & Quote | { "kind": "plan", entries: Array<PlanEntry>, } | { "kind": "file" } & Attachment | { "kind": "summary", text: string, kept: number, };

/**
 * An agent asks before it uses a tool of its own. The agent writes all of it but `requester`.
 */
export type Permission = { callId?: string, requester: string, title: string, 
/**
 * As in `OwnCall`.
 */
category: string, 
/**
 * Such as the diff that it wants to apply.
 */
content: Array<RichPart>, options: Array<PermissionOption>, arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

export type PermissionAnswer = { optionId: string, };

export type PermissionKind = "allowOnce" | "allowAlways" | "rejectOnce" | "rejectAlways";

export type PermissionOption = { optionId: string, name: string, 
/**
 * Several options may have one kind.
 */
kind: PermissionKind, };

export type PersonList = { 
/**
 * The owner, and then by name.
 */
people: Array<Profile>, 
/**
 * The groups that the configuration names.
 */
groups: Array<string>, 
/**
 * The identity provider's groups decide who is an admin, so the role of its people cannot be set here.
 */
providerSetsRoles: boolean, };

export type PersonOrigin = "owner" | "provider" | "invitation";

/**
 * Of the owner only the budget can change. `name`, `email` and `groups` are for invited people.
 */
export type PersonPatch = { name?: string, email?: string, role?: PersonRole, groups?: Array<string>, 
/**
 * True also ends their sessions, tokens, paired browsers and turns. Their threads stay.
 */
disabled?: boolean, budget?: number, 
/**
 * True gives them the configured budget again.
 */
usualBudget?: boolean, };

export type PersonRole = "admin" | "member";

export type PlanEntry = { text: string, status: PlanStatus, };

export type PlanStatus = "pending" | "running" | "done";

export type Problem = { 
/**
 * Stable, in snake_case, for programs.
 */
code: string, 
/**
 * What happened and what to do next, for people.
 */
message: string, };

export type Profile = { id: string, name: string, 
/**
 * Empty if none is known.
 */
email: string, role: PersonRole, groups: Array<string>, origin: PersonOrigin, disabled: boolean, 
/**
 * Credits for each period, set by an admin in place of the configured amount.
 */
budget?: number, 
/**
 * Absent until the first sign-in.
 */
signedInAt?: number, };

export type Progress = { progress: number, total?: number, message?: string, };

export type ProgressPart = { message: string, 
/**
 * From 0 to 100. Absent while the end is not in sight.
 */
percent?: number, };

export type PromptArgument = { name: string, description: string, required: boolean, };

export type PromptInfo = { source: string, sourceName: string, name: string, title: string, description: string, arguments: Array<PromptArgument>, };

export type PromptList = { prompts: Array<PromptInfo>, };

export type PromptRequest = { source: string, name: string, arguments?: { [key in string]: string }, };

export type PromptText = { 
/**
 * The prompt's messages, as paragraphs.
 */
text: string, };

/**
 * The encrypted content of a push.
 */
export type PushNotice = { title: string, body: string, 
/**
 * The page to open, relative to the home URL.
 */
path: string, 
/**
 * A later notice with the same tag takes its place.
 */
tag: string, };

export type PushSettings = { 
/**
 * The `applicationServerKey` to subscribe with, in base64url.
 */
key: string, subscriptions: Array<PushSubscriptionInfo>, };

export type PushSubscriptionInfo = { 
/**
 * The SHA-256 of its endpoint, in hex.
 */
id: string, name: string, createdAt: number, };

/**
 * A Web Push subscription. The keys are in base64url.
 */
export type PushTarget = { endpoint: string, p256dh: string, auth: string, };

export type Question = { "kind": "approval" } & Approval | { "kind": "form" } & FormQuestion | { "kind": "url" } & UrlQuestion | { "kind": "permission" } & Permission | { "kind": "confirm" } & Dialog | { "kind": "select" } & Dialog | { "kind": "input" } & Dialog | { "kind": "editor" } & Dialog | { "kind": "grant" } & GrantQuestion;

/**
 * Something that the person picked on a surface. The page wrote it.
 */
export type Quote = { 
/**
 * The surface's name.
 */
source: string, label: string, text: string, data?: JsonValue, };

/**
 * It has `text`, or `blob` in base64.
 */
export type ResourceContents = { uri: string, mimeType?: string, text?: string, blob?: string, };

export type ResultSummary = { 
/**
 * The result's text, or its beginning.
 */
text: string, 
/**
 * The whole `ToolResult` as JSON, where `text` is not all of it.
 */
full?: Handle, };

/**
 * The agent's request failed, and it will try again.
 */
export type Retry = { attempt: number, maxAttempts: number, at: number, cause: string, };

/**
 * Draw a kind that you do not know as its block's `text`.
 */
export type RichPart = { "kind": "text", text: string, } | { "kind": "code" } & CodePart | { "kind": "file" } & FilePart | { "kind": "diff" } & DiffPart | { "kind": "table" } & TablePart | { "kind": "tree" } & TreeNode | { "kind": "progress" } & ProgressPart | { "kind": "image" } & ImagePart | { "kind": "link" } & LinkPart | { "kind": "button" } & Button | { "kind": "stored", handle: Handle, text: string, };

/**
 * Why a step always asks.
 */
export type Risk = "intent" | "label" | "unlabelled" | "submit" | "password" | "payment" | "closeTab" | "pageAction";

export type Role = "user" | "assistant";

export type SearchHit = { thread: ThreadSummary, 
/**
 * Absent if it is the title that matches.
 */
messageId?: string, role?: Role, at: number, 
/**
 * The text around the words, in pieces.
 */
snippet: Array<SnippetPiece>, };

export type SearchResults = { 
/**
 * On the first page, threads whose title matches come first. Then messages, the latest first.
 */
hits: Array<SearchHit>, 
/**
 * Pass it as `cursor` for the next page.
 */
nextCursor?: string, };

export type ServerFrame = { "type": "welcome", version: number, serverVersion: string, capabilities: Array<string>, } | { "type": "event", threadId: string, event: Event, } | { "type": "threadChanged", thread: ThreadSummary, } | { "type": "threadDeleted", threadId: string, } | { "type": "switchesChanged", threadId: string, } | { "type": "agentChanged", threadId: string, } | { "type": "dialogs", threadId: string, asks: Array<Ask>, } | { "type": "refresh" } | { "type": "request", requestId: string, threadId: string, request: TabRequest, } | { "type": "appProgress", requestId: string, progress: Progress, } | { "type": "appResponse", requestId: string, outcome: AppOutcome, } | { "type": "miniAppSkipped", surfaceId: string, reasons: Array<string>, } | { "type": "sourceChanged", source: string, change: SourceChange, } | { "type": "requestCancelled", requestId: string, } | { "type": "error", threadId?: string, error: Problem, } | { "type": "inboxChanged" } | { "type": "voice", threadId: string, clock: VoiceClock, error?: Problem, } | { "type": "heartbeat" };

/**
 * What a client needs before it draws anything.
 */
export type Session = { version: string, person: Profile, abilities: Abilities, 
/**
 * Whether use is priced. If so, `/api/credits` and a thread's `cost` answer.
 */
credits: boolean, 
/**
 * Whether `[voice]` is configured.
 */
voice: boolean, settings: Settings, limits: Limits, 
/**
 * The configuration file that the server reads, or would read if it existed. Only admins are told.
 */
configFile?: string, 
/**
 * If this answers with the text `sidelight`, frames can have origins of their own.
 */
frameProbeUrl?: string, };

export type Settings = { 
/**
 * False leaves only the plain tool row where a view would be.
 */
views: boolean, 
/**
 * The sources whose apps may send a message themselves. Others can only draft one.
 */
sendingSources: Array<string>, 
/**
 * What every agent is told of the person, in all their threads.
 */
instructions: string, };

export type SettingsPatch = { views?: boolean, sendingSources?: Array<string>, instructions?: string, };

export type SignIn = { token: string, };

export type SignInOptions = { 
/**
 * The identity provider's name, if there is one. `login/provider?next=PAGE` begins a sign-in there.
 */
provider?: string, };

export type SignInStart = { 
/**
 * The page to open.
 */
url: string, };

/**
 * An entry, or a whole file, of `mcp_config` that could not be used.
 */
export type SkippedEntry = { file: string, 
/**
 * Absent if the fault is the file's.
 */
name?: string, reason: string, };

export type SkippedTool = { name: string, reason: string, };

export type SnippetPiece = { text: string, isHit: boolean, };

export type SourceChange = "state" | "tools" | "resources" | "prompts";

export type SpeechRequest = { 
/**
 * At most 4,000 characters.
 */
text: string, };

/**
 * What the approval of one step is bound to.
 */
export type StepApproval = { origin: string, url: string, 
/**
 * The page wrote its name.
 */
element: string, 
/**
 * Why it asks even where clicks and typing are allowed.
 */
risk?: Risk, 
/**
 * The agent's `actionSummary`.
 */
intent: string, deviceName: string, 
/**
 * From 1.
 */
number: number, count: number, };

export type StepOutcome = { "kind": "done", text: string, 
/**
 * A JPEG, in base64.
 */
screenshot?: string, 
/**
 * Of the thread's tab afterwards. Only its origin, if that is not granted.
 */
activeUrl?: string, } | { "kind": "inspected", target: StepTarget, } | { "kind": "needsGrant", origin: string, } | { "kind": "failed", code: BrowserCode, message: string, mayHaveRun: boolean, };

/**
 * What a changing step would really act on, as the extension found it.
 */
export type StepTarget = { 
/**
 * Of the frame that holds the element.
 */
origin: string, 
/**
 * Of the tab, without its query and fragment.
 */
url: string, 
/**
 * Its role and name, such as `button "Place order"`.
 */
element: string, risk?: Risk, 
/**
 * Stands for this element, in this document and with this description. It is good for one step.
 */
binding: string, };

/**
 * What a surface shows now. The page writes all of it, so none of it is trusted.
 */
export type SurfaceReport = { viewId: string, 
/**
 * False if the page did not answer, so that `digest` may be out of date.
 */
responsive: boolean, title?: string, 
/**
 * The visible text and the state of the controls, or the page's own summary.
 */
digest: string, 
/**
 * Script errors and blocked requests, oldest first.
 */
errors: Array<string>, 
/**
 * What the person has selected in it.
 */
selection?: JsonValue, 
/**
 * A mini app's state.
 */
data?: JsonValue, };

/**
 * What a person has chosen for one thread. In a change, null removes a choice.
 */
export type Switches = { 
/**
 * By id. False hides all of a source's tools from the agent.
 */
sources: { [key in string]: boolean | null }, 
/**
 * By real name. False hides the tool from the agent.
 */
tools: { [key in string]: boolean | null }, 
/**
 * By a source's id: whether its apps may call it. With no choice, their first call asks.
 */
appCalls: { [key in string]: boolean | null }, };

export type TabReply = { "kind": "surfaces", reports: Array<SurfaceReport>, } | { "kind": "called", outcome: AppOutcome, } | { "kind": "notMounted" };

/**
 * What the server asks of a tab through the relay.
 */
export type TabRequest = { "kind": "awaitView", viewId: string, } | { "kind": "readSurfaces" } | { "kind": "awaitApp" } | { "kind": "callTool", viewId: string, name: string, arguments: { [key in string]: JsonValue }, };

export type TablePart = { headers: Array<string>, 
/**
 * Each has one cell per header: text, a number, true, false or null.
 */
rows: Array<Array<JsonValue>>, title?: string, };

export type TextFilter = "all" | "no_nav" | "no_ads";

/**
 * A thread as of event `seq`, with one page of its messages.
 */
export type Thread = { id: string, 
/**
 * Empty until the first message.
 */
title: string, 
/**
 * Null until the thread has an agent. It may name one that is no longer configured.
 */
agent: string | null, 
/**
 * The working folder that was chosen for its agent.
 */
folder?: string, 
/**
 * The mini app that it was begun beside, which may no longer be configured.
 */
appId?: string, seq: number, status: ThreadStatus, 
/**
 * Oldest first.
 */
messages: Array<Message>, 
/**
 * Older messages exist: pass the first one's id as `before`.
 */
hasMore: boolean, 
/**
 * Messages that wait for their turn.
 */
queued: Array<Message>, asks: Array<Ask>, retry?: Retry, pinned?: boolean, 
/**
 * It is left out of the list until its next message.
 */
archived?: boolean, 
/**
 * The number of the last `thread.rewound`. Messages that were loaded before it may have gone.
 */
rewoundAt?: number, };

export type ThreadCost = { credits: number, 
/**
 * The dearest first.
 */
items: Array<CostItem>, };

export type ThreadDevice = { 
/**
 * The one that the thread would use now.
 */
device?: Device, 
/**
 * True if the person chose it.
 */
picked: boolean, };

export type ThreadList = { 
/**
 * Latest first.
 */
threads: Array<ThreadSummary>, 
/**
 * Pass it as `cursor` for the next page.
 */
nextCursor?: string, };

export type ThreadPatch = { title?: string, agent?: string, 
/**
 * The agent starts a new session there, and is told the thread so far.
 */
folder?: string, 
/**
 * Pinning takes a thread out of the archive, and archiving unpins it.
 */
pinned?: boolean, archived?: boolean, };

export type ThreadStatus = "idle" | "running" | "waiting";

export type ThreadSummary = { id: string, title: string, agent: string | null, appId?: string, status: ThreadStatus, createdAt: number, 
/**
 * When its last turn began.
 */
updatedAt: number, pinned?: boolean, 
/**
 * It is left out of the list until its next message.
 */
archived?: boolean, };

export type ToDevice = { "type": "paired", credential: string, } | { "type": "ready", device: Device, vapidKey: string, } | { "type": "task", task: BrowserTask, } | { "type": "grantWanted", id: string, origin: string, summary: string, } | { "type": "cancel", id: string, } | { "type": "sessionEnd" } | { "type": "error", error: Problem, } | { "type": "pong" };

/**
 * None includes another.
 */
export type TokenScope = "read" | "send" | "approve";

export type ToolInfo = { 
/**
 * The name to call it by.
 */
name: string, 
/**
 * The real name, `source.tool`.
 */
tool: string, title: string, description: string, inputSchema: { [key in string]: JsonValue }, source: string, sourceName: string, 
/**
 * Its calls show an MCP App.
 */
hasApp: boolean, 
/**
 * Where a person can open its app, by running it with no arguments.
 */
entrypoints: Array<Entrypoint>, 
/**
 * False if only people and apps can call it.
 */
forModel: boolean, };

export type ToolList = { tools: Array<ToolInfo>, };

/**
 * One tool call in a message.
 */
export type ToolPart = { id: string, 
/**
 * The name that the model knows, such as `show_view`.
 */
name: string, 
/**
 * The real name, `source.tool`, once the gateway has resolved it.
 */
tool?: string, 
/**
 * `call_tool`, if the model called through that.
 */
via?: string, state: CallState, 
/**
 * The JSON text so far, while `state` is `streaming`, and afterwards if it was never completed.
 */
partialArguments?: string, 
/**
 * All of a long `partialArguments`, which is cut when the call ends.
 */
storedPartialArguments?: Handle, startedAt?: number, endedAt?: number, result?: ResultSummary, view?: ViewRef, 
/**
 * The last that the tool said of its work, while it runs.
 */
progress?: Progress, 
/**
 * Present if the agent ran a tool of its own, which did not pass the gateway.
 */
own?: OwnCall, 
/**
 * Present if the person changed arguments as they approved. `arguments` are then those that ran.
 */
edit?: Edit, 
/**
 * Present if the call works in steps, as `browser_action` does.
 */
steps?: CallSteps, arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

export type ToolResult = { 
/**
 * What the model gets.
 */
content: Array<Content>, structuredContent?: JsonValue, isError: boolean, 
/**
 * For the tool's app alone.
 */
_meta?: JsonValue, };

export type Transcript = { 
/**
 * Empty if nothing was said.
 */
text: string, };

export type TreeNode = { label: string, 
/**
 * Absent on a leaf.
 */
children?: Array<TreeNode>, };

/**
 * A source asks the person to open a page.
 */
export type UrlQuestion = { callId?: string, 
/**
 * The name of the source or the agent.
 */
requester: string, message: string, 
/**
 * Always http or https.
 */
url: string, 
/**
 * True for a sign-in. The ask closes itself when the person returns, so opening the page needs no answer.
 */
signIn: boolean, };

/**
 * Tokens, summed over a turn's requests.
 */
export type Usage = { 
/**
 * All input, cached or not.
 */
inputTokens: number, outputTokens: number, cacheReadTokens: number, cacheWriteTokens: number, };

/**
 * Each list has the largest first.
 */
export type UsageReport = { from: number, to: number, people: Array<UsageRow>, agents: Array<UsageRow>, tools: Array<UsageRow>, 
/**
 * The groups' budgets in the current period, whatever `from` and `to` are. Empty if credits are off.
 */
groups: Array<Budget>, };

export type UsageRow = { id: string, name: string, turns: number, inputTokens: number, outputTokens: number, 
/**
 * Those that are still in the audit log.
 */
calls: number, credits: number, };

/**
 * The handle of a stored view.
 */
export type ViewRef = { id: string, title: string, 
/**
 * Pixels: the height before the page reports its own, and that of a page that fills its frame.
 */
height?: number, 
/**
 * The https address of a URL view.
 */
url?: string, 
/**
 * Present if the view is an MCP App.
 */
app?: AppRef, };

/**
 * The clock of a voice conversation, by which it is paid for.
 */
export type VoiceClock = "running" | "paused" | "ended";
