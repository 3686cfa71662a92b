// Made from crates/protocol by scripts/generate. Do not edit.

export type AgentInfo = { id: string, name: string, 
/**
 * The factory that made it, such as `anthropic`.
 */
kind: string, model?: string, origin: AgentOrigin, };

export type AgentList = { agents: Array<AgentInfo>, defaultAgent?: string, };

export type AgentOrigin = "configured" | "found" | "added";

/**
 * A remembered "always allow".
 */
export type Allowance = { tool: string, createdAt: number, };

export type AllowanceList = { allowances: Array<Allowance>, };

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
canRemember: boolean, arguments: { [key in string]: JsonValue }, 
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
 * Changes to the arguments that the approval offers as editable. Other keys are dropped.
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
export type Ask = { id: string, createdAt: number, expiresAt: number, } & ({ "kind": "approval" } & Approval);

export type AskOutcome = "answered" | "denied" | "cancelled" | "expired" | "interrupted" | "unavailable";

export type AskSettled = { outcome: AskOutcome, };

/**
 * The rule that decided a call.
 */
export type Basis = "policy" | "remembered" | "builtIn" | "readOnly" | "asked";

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
 * `agent:<id>` or `user:<id>`.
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

export type Change = { "type": "snapshot", thread: Thread, } | { "type": "thread.updated", title: string, agent: string | null, } | { "type": "message.queued", message: Message, } | { "type": "message.withdrawn", messageId: string, } | { "type": "message.added", message: Message, } | { "type": "turn.started", message: Message, } | { "type": "text.delta", messageId: string, text: string, } | { "type": "reasoning.delta", messageId: string, text: string, } | { "type": "arguments.delta", messageId: string, callId: string, text: string, } | { "type": "part.set", messageId: string, index: number, part: Part, } | { "type": "turn.retrying", retry: Retry, } | { "type": "ask.opened", ask: Ask, } | { "type": "ask.closed", askId: string, outcome: AskOutcome, } | { "type": "message.ended", messageId: string, ending: Ending, } | { "type": "turn.ended", reason: EndReason, error?: Problem, };

export type ClientFrame = { "type": "hello", version: number, capabilities: Array<string>, } | { "type": "subscribe", threadId: string, after: number, } | { "type": "unsubscribe", threadId: string, } | { "type": "active" } | { "type": "reply", requestId: string, reply: TabReply, } | { "type": "ping" };

export type Content = { "type": "text", text: string, } | { "type": "image", mimeType: string, data: string, };

export type Decision = "allow" | "deny";

export type EndReason = "done" | "interrupted" | "failed";

export type Ending = { reason: EndReason, 
/**
 * Why it failed, or what interrupted it if that was not Stop.
 */
error?: Problem, usage?: Usage, };

/**
 * The body of every HTTP error.
 */
export type ErrorBody = { error: Problem, };

/**
 * One entry of a thread's log. Numbers rise by one; only a `snapshot` may jump.
 */
export type Event = { seq: number, } & ({ "type": "snapshot", thread: Thread, } | { "type": "thread.updated", title: string, agent: string | null, } | { "type": "message.queued", message: Message, } | { "type": "message.withdrawn", messageId: string, } | { "type": "message.added", message: Message, } | { "type": "turn.started", message: Message, } | { "type": "text.delta", messageId: string, text: string, } | { "type": "reasoning.delta", messageId: string, text: string, } | { "type": "arguments.delta", messageId: string, callId: string, text: string, } | { "type": "part.set", messageId: string, index: number, part: Part, } | { "type": "turn.retrying", retry: Retry, } | { "type": "ask.opened", ask: Ask, } | { "type": "ask.closed", askId: string, outcome: AskOutcome, } | { "type": "message.ended", messageId: string, ending: Ending, } | { "type": "turn.ended", reason: EndReason, error?: Problem, });

export type Frame = { 
/**
 * Signed and short-lived. It may be relative to the page.
 */
url: string, 
/**
 * The `origin` of the frame's messages; `"null"` if it is opaque.
 */
origin: string, };

export type FrameRequest = { 
/**
 * Leave it out for a blank preview frame, in which only the host's script runs.
 */
viewId?: string, 
/**
 * True where the probe failed: the frame comes from the host's name, with an opaque origin.
 */
opaque: boolean, };

/**
 * A stored body, at `/api/threads/{id}/blobs/{hash}`.
 */
export type Handle = { hash: string, bytes: number, 
/**
 * True if it stands for a value that is not a string, written as JSON.
 */
json?: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * Set in the configuration file's `[limits]`, under the same names in snake_case.
 */
export type Limits = { messageChars: number, queuedMessages: number, bodyBytes: number, jsonDepth: number, viewBytes: number, resultBytes: number, resultCharsForModel: number, callsPerTurn: number, callSeconds: number, askSeconds: number, stallSeconds: number, frameMessagesPerSecond: number, };

/**
 * What a person sent, or all that an agent did in one turn. A tool run by hand is a `user` message with one tool part.
 */
export type Message = { id: string, role: Role, parts: Array<Part>, createdAt: number, 
/**
 * True while a turn still writes into it.
 */
open: boolean, clientId?: string, agent?: string, 
/**
 * How the turn that wrote it ended.
 */
ending?: Ending, };

export type MessageAccepted = { messageId: string, };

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

/**
 * A tool run by hand.
 */
export type NewCall = { name: string, arguments: { [key in string]: JsonValue }, clientId?: string, };

export type NewMessage = { text: string, 
/**
 * Repeat it to retry safely: the message is sent once.
 */
clientId?: string, };

export type NewThread = { agent?: string, appId?: string, };

export type Part = { "kind": "text", text: string, } | { "kind": "reasoning", text: string, } | { "kind": "tool" } & ToolPart | { "kind": "notice", text: string, };

export type Problem = { 
/**
 * Stable, in snake_case, for programs.
 */
code: string, 
/**
 * What happened and what to do next, for people.
 */
message: string, };

export type Question = { "kind": "approval" } & Approval;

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

export type Role = "user" | "assistant";

export type ServerFrame = { "type": "welcome", version: number, serverVersion: string, capabilities: Array<string>, } | { "type": "event", threadId: string, event: Event, } | { "type": "threadChanged", thread: ThreadSummary, } | { "type": "threadDeleted", threadId: string, } | { "type": "refresh" } | { "type": "request", requestId: string, threadId: string, request: TabRequest, } | { "type": "error", threadId?: string, error: Problem, } | { "type": "heartbeat" };

/**
 * What a client needs before it draws anything.
 */
export type Session = { version: string, settings: Settings, limits: Limits, 
/**
 * The configuration file that the server reads, or would read if it existed.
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
views: boolean, };

export type SettingsPatch = { views?: boolean, };

export type SignIn = { token: string, };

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
errors: Array<string>, };

export type TabReply = { "kind": "surfaces", reports: Array<SurfaceReport>, };

/**
 * What the server asks of a tab through the relay.
 */
export type TabRequest = { "kind": "awaitView", viewId: string, } | { "kind": "readSurfaces" };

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
agent: string | null, seq: number, status: ThreadStatus, 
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
queued: Array<Message>, asks: Array<Ask>, retry?: Retry, };

export type ThreadList = { 
/**
 * Latest first.
 */
threads: Array<ThreadSummary>, 
/**
 * Pass it as `cursor` for the next page.
 */
nextCursor?: string, };

export type ThreadPatch = { title?: string, agent?: string, };

export type ThreadStatus = "idle" | "running" | "waiting";

export type ThreadSummary = { id: string, title: string, agent: string | null, status: ThreadStatus, createdAt: number, 
/**
 * When its last turn began.
 */
updatedAt: number, };

export type ToolInfo = { 
/**
 * The name to call it by.
 */
name: string, 
/**
 * The real name, `source.tool`.
 */
tool: string, title: string, description: string, inputSchema: { [key in string]: JsonValue }, };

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
storedPartialArguments?: Handle, startedAt?: number, endedAt?: number, result?: ResultSummary, view?: ViewRef, arguments: { [key in string]: JsonValue }, 
/**
 * Large arguments. Their keys hold null in `arguments`.
 */
storedArguments?: { [key in string]: Handle }, };

export type ToolResult = { 
/**
 * What the model gets.
 */
content: Array<Content>, structuredContent?: JsonValue, isError: boolean, };

/**
 * Tokens, summed over a turn's requests.
 */
export type Usage = { 
/**
 * All input, cached or not.
 */
inputTokens: number, outputTokens: number, cacheReadTokens: number, cacheWriteTokens: number, };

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
url?: string, };
