//! The WebSocket at `/api/socket`: one per tab, JSON text frames.

use crate::{
    AppOutcome, Ask, Event, JsonObject, Problem, Progress, Seq, SourceChange, SurfaceReport, ThreadSummary, VoiceClock,
};

pub const SOCKET_VERSION: u32 = 1;

/// The capability of a tab that shows surfaces and answers [`TabRequest`]s.
pub const SURFACES_CAPABILITY: &str = "surfaces";

/// The capability of a client that draws the asks `confirm`, `select`, `input` and `editor`. No other is sent them.
pub const DIALOGS_CAPABILITY: &str = "dialogs";

wire_enum! {
    #[serde(tag = "type")]
    pub enum ClientFrame {
        /// The first frame.
        Hello { version: u32, capabilities: Vec<String> },
        /// Sends every event after `after`, then follows the thread. Replaces an earlier subscription to it.
        #[serde(rename_all = "camelCase")]
        Subscribe { thread_id: String, after: Seq },
        #[serde(rename_all = "camelCase")]
        Unsubscribe { thread_id: String },
        /// The person is using this tab. The tab used last is asked first.
        Active,
        #[serde(rename_all = "camelCase")]
        Reply { request_id: String, reply: TabReply },
        /// A request that an app made of its host. `requestId` is the client's own. One `appResponse` follows.
        #[serde(rename_all = "camelCase")]
        AppRequest {
            request_id: String,
            thread_id: String,
            view_id: String,
            method: String,
            #[schema(value_type = Object)]
            params: JsonObject,
        },
        /// Ends an `appRequest`, which then gets no response. So does the socket's closing.
        #[serde(rename_all = "camelCase")]
        AppCancel { request_id: String },
        /// The tools that a mounted app offers the model now, as MCP lists them. An empty list withdraws them, and so
        /// does the end of the subscription. Of several frames of one server, the one offered last is called.
        #[serde(rename_all = "camelCase")]
        Offer { thread_id: String, view_id: String, pinned: bool, tools: Vec<serde_json::Value> },
        /// A document of the thread's mini app has connected, or its tools have changed. `surfaceId` is
        /// `app:{appId}:{any id of that document}`. It lasts until `miniAppClosed`, or the end of the subscription.
        #[serde(rename_all = "camelCase")]
        MiniAppOffer { thread_id: String, surface_id: String, tools: Vec<serde_json::Value> },
        #[serde(rename_all = "camelCase")]
        MiniAppClosed { thread_id: String, surface_id: String },
        /// Whether the person has this tab before their eyes. While no tab says so, they get notifications.
        Presence { looking: bool },
        /// Begins a voice conversation, in place of this socket's last. It lasts until `voiceEnd`, or the socket's end.
        #[serde(rename_all = "camelCase")]
        VoiceStart { thread_id: String },
        VoiceEnd,
        Ping,
    }

    #[serde(tag = "type")]
    pub enum ServerFrame {
        #[serde(rename_all = "camelCase")]
        Welcome { version: u32, server_version: String, capabilities: Vec<String> },
        #[serde(rename_all = "camelCase")]
        Event { thread_id: String, event: Event },
        /// One of the person's threads is new, or its summary changed.
        ThreadChanged { thread: ThreadSummary },
        #[serde(rename_all = "camelCase")]
        ThreadDeleted { thread_id: String },
        /// A request, or an answer to an app's approval, changed the thread's switches: fetch them again.
        #[serde(rename_all = "camelCase")]
        SwitchesChanged { thread_id: String },
        /// The commands or controls of the thread's agent changed: fetch them again.
        #[serde(rename_all = "camelCase")]
        AgentChanged { thread_id: String },
        /// The dialogs that are open as a subscription begins, if there are any. They are also in the thread itself.
        #[serde(rename_all = "camelCase")]
        Dialogs { thread_id: String, asks: Vec<Ask> },
        /// The thread list, agents or settings changed in some other way: fetch them again.
        Refresh,
        #[serde(rename_all = "camelCase")]
        Request { request_id: String, thread_id: String, request: TabRequest },
        #[serde(rename_all = "camelCase")]
        AppProgress { request_id: String, progress: Progress },
        #[serde(rename_all = "camelCase")]
        AppResponse { request_id: String, outcome: AppOutcome },
        /// Why some tools of a `miniAppOffer` were left out.
        #[serde(rename_all = "camelCase")]
        MiniAppSkipped { surface_id: String, reasons: Vec<String> },
        /// One of the person's sources of tools has changed.
        SourceChanged { source: String, change: SourceChange },
        /// The server no longer waits for the reply to this request.
        #[serde(rename_all = "camelCase")]
        RequestCancelled { request_id: String },
        /// With `threadId`, that subscription has ended.
        #[serde(rename_all = "camelCase")]
        Error {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            thread_id: Option<String>,
            error: Problem,
        },
        /// An ask has opened or closed in one of the person's threads: fetch the inbox again.
        InboxChanged,
        /// The answer to `voiceStart`, and each change after it. `error` says why the server ended it.
        #[serde(rename_all = "camelCase")]
        Voice {
            thread_id: String,
            clock: VoiceClock,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            error: Option<Problem>,
        },
        /// Sent every 20 seconds, and in answer to `ping`.
        Heartbeat,
    }

    /// What the server asks of a tab through the relay.
    #[serde(tag = "kind")]
    pub enum TabRequest {
        /// Report this new view once it has loaded. Reply within 4 seconds, with no report if it has not.
        #[serde(rename_all = "camelCase")]
        AwaitView { view_id: String },
        /// Report the thread's mounted surfaces as they are now, the one used last first. Reply within 2 seconds.
        ReadSurfaces,
        /// Reply with no reports once the thread's mini app has made its offer, or within 3 seconds.
        AwaitApp,
        /// Call a tool that this app offered, and reply with `called` or `notMounted`.
        #[serde(rename_all = "camelCase")]
        CallTool {
            view_id: String,
            name: String,
            #[schema(value_type = Object)]
            arguments: JsonObject,
        },
    }

    #[serde(tag = "kind")]
    pub enum TabReply {
        Surfaces { reports: Vec<SurfaceReport> },
        /// The app's answer, whose result is an MCP `CallToolResult`.
        Called { outcome: AppOutcome },
        /// The call was not passed on, because the app has closed.
        NotMounted,
    }
}
