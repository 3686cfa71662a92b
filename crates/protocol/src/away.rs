//! What waits for a person, and how they hear of it while they are away.

use crate::{Ask, ThreadSummary, Timestamp};

wire! {
    pub struct Inbox {
        /// The oldest first; at most 500.
        pub items: Vec<InboxItem>,
    }

    pub struct InboxItem {
        pub thread: ThreadSummary,
        pub ask: Ask,
        /// The ask in one sentence.
        pub summary: String,
    }

    pub struct PushSettings {
        /// The `applicationServerKey` to subscribe with, in base64url.
        pub key: String,
        pub subscriptions: Vec<PushSubscriptionInfo>,
    }

    pub struct PushSubscriptionInfo {
        /// The SHA-256 of its endpoint, in hex.
        pub id: String,
        pub name: String,
        pub created_at: Timestamp,
    }

    /// The keys are in base64url, as a browser gives them.
    pub struct NewPushSubscription {
        pub endpoint: String,
        pub p256dh: String,
        pub auth: String,
        /// Such as "Chrome on Android".
        pub name: String,
    }

    /// The encrypted content of a push.
    pub struct PushNotice {
        pub title: String,
        pub body: String,
        /// The page to open, relative to the home URL.
        pub path: String,
        /// A later notice with the same tag takes its place.
        pub tag: String,
    }
}
