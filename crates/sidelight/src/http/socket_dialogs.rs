//! Keeping dialogs from a client that cannot draw them.

use sidelight_protocol::{Change, Event, ThreadStatus};
use sidelight_store::StoredEvent;

/// Its number stays, so that the client sees no gap.
pub(super) fn without_dialogs(stored: StoredEvent) -> StoredEvent {
    // Nearly every event is a fragment, which is not worth reading.
    let start = sidelight_threads::clip(&stored.json, 64);
    let may_have_one = [r#""type":"ask.opened""#, r#""type":"snapshot""#].iter().any(|kind| start.contains(kind));
    let Some(mut event) = may_have_one.then(|| serde_json::from_str::<Event>(&stored.json).ok()).flatten() else {
        return stored;
    };
    match &mut event.change {
        Change::AskOpened { ask } if ask.question.dialog().is_some() => event.change = Change::AskWithheld,
        Change::Snapshot { thread } if thread.status == ThreadStatus::Waiting => {
            thread.asks.retain(|ask| ask.question.dialog().is_none());
        }
        _ => return stored,
    }
    StoredEvent { seq: stored.seq, json: serde_json::json!(event).to_string().into() }
}
