//! The WebSocket at `/api/socket`: one per tab, JSON text frames.

use crate::{Event, Problem, Seq, SurfaceReport, ThreadSummary};

pub const SOCKET_VERSION: u32 = 1;

/// The capability of a tab that shows surfaces and answers [`TabRequest`]s.
pub const SURFACES_CAPABILITY: &str = "surfaces";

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
        /// The thread list, agents or settings changed in some other way: fetch them again.
        Refresh,
        #[serde(rename_all = "camelCase")]
        Request { request_id: String, thread_id: String, request: TabRequest },
        /// With `threadId`, that subscription has ended.
        #[serde(rename_all = "camelCase")]
        Error {
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            thread_id: Option<String>,
            error: Problem,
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
    }

    #[serde(tag = "kind")]
    pub enum TabReply {
        Surfaces { reports: Vec<SurfaceReport> },
    }
}
