//! Finding words in a person's threads.

use crate::{Role, ThreadSummary, Timestamp};

wire! {
    pub struct SearchResults {
        /// On the first page, threads whose title matches come first. Then messages, the latest first.
        pub hits: Vec<SearchHit>,
        /// Pass it as `cursor` for the next page.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub next_cursor: Option<String>,
    }

    pub struct SearchHit {
        pub thread: ThreadSummary,
        /// Absent if it is the title that matches.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<Role>,
        pub at: Timestamp,
        /// The text around the words, in pieces.
        pub snippet: Vec<SnippetPiece>,
    }

    pub struct SnippetPiece {
        pub text: String,
        pub is_hit: bool,
    }
}
