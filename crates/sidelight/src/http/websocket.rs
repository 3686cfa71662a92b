//! What a tab's and an extension's WebSocket share: the upgrade, and reading a frame within the limits.

use axum::extract::ws::{WebSocketUpgrade, rejection::WebSocketUpgradeRejection};
use serde::de::DeserializeOwned;
use sidelight_protocol::{JsonSize, Limits, Problem};
use sidelight_threads::clip;
use tokio_tungstenite::tungstenite;

use super::error::{ApiError, Result};

pub(super) type Upgrade = std::result::Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

pub(super) fn accept(limits: &Limits, upgrade: Upgrade) -> Result<WebSocketUpgrade> {
    let not_upgraded =
        |_| ApiError::invalid("This route is a WebSocket. A proxy must pass the Upgrade and Connection headers on.");
    let upgrade = upgrade.map_err(not_upgraded)?;
    Ok(upgrade.max_message_size(limits.body_bytes).max_frame_size(limits.body_bytes).read_buffer_size(4096))
}

pub(super) fn read_frame<T: DeserializeOwned>(limits: &Limits, text: &str) -> std::result::Result<T, Problem> {
    limits.check_readable(JsonSize::of(text)).map_err(|why| ApiError::over_limit(why).problem)?;
    serde_json::from_str(text).map_err(|error| Problem::new("bad_frame", clip(&error.to_string(), 300)))
}

/// What the peer should hear, if the socket failed because a frame was too large.
pub(super) fn too_large(limits: &Limits, error: axum::Error) -> Option<Problem> {
    let why = format!("A frame can have at most {} bytes (limits.body_bytes).", limits.body_bytes);
    matches!(error.into_inner().downcast_ref(), Some(tungstenite::Error::Capacity(_)))
        .then(|| ApiError::over_limit(why).problem)
}
