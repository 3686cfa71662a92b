//! What travels between the server and its clients, one file per resource.
//!
//! The TypeScript types in `web/client/src/generated` come from these; `scripts/generate` rewrites them.

/// Declares wire types: camelCase JSON, a TypeScript type and an OpenAPI schema for each.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        #[ts(optional_fields)]
        $item
    )*};
}

/// As `wire!`, for enums. Each variant with fields names its own casing, because utoipa reads no `rename_all_fields`.
macro_rules! wire_enum {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

mod agent;
mod app;
mod ask;
mod attachment;
mod audit;
mod away;
mod browser;
mod chart;
mod command;
mod connection;
mod controls;
mod credits;
mod device;
mod dialog;
mod error;
mod event;
mod fold;
mod json;
mod limits;
mod mcp_token;
mod message;
mod mini_app;
mod person;
mod prompt;
mod result;
mod rich;
mod search;
mod session;
mod socket;
mod surface;
mod thread;
mod tool;
mod voice;

pub use agent::*;
pub use app::*;
pub use ask::*;
pub use attachment::*;
pub use audit::*;
pub use away::*;
pub use browser::*;
pub use chart::*;
pub use command::*;
pub use connection::*;
pub use controls::*;
pub use credits::*;
pub use device::*;
pub use dialog::*;
pub use error::*;
pub use event::*;
pub use json::{JsonSize, json_depth};
pub use limits::*;
pub use mcp_token::*;
pub use message::*;
pub use mini_app::*;
pub use person::*;
pub use prompt::*;
pub use result::*;
pub use rich::*;
pub use search::*;
pub use session::*;
pub use socket::*;
pub use surface::*;
pub use thread::*;
pub use tool::*;
pub use voice::*;

/// Milliseconds since the Unix epoch.
pub type Timestamp = i64;

/// An event's number in its thread. The first event is 1.
pub type Seq = i64;

pub type JsonObject = serde_json::Map<String, serde_json::Value>;
