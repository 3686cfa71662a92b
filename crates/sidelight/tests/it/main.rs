//! The server as its users meet it: the real binary, a real store, and a scripted model over HTTP.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]
#![allow(clippy::disallowed_methods, reason = "the routes made here are those of other servers")]

mod access;
mod acp;
mod agents;
mod approvals;
mod apps;
mod browser;
mod charts;
mod command_line;
mod company;
mod dialogs;
mod durability;
mod edits;
mod everyday;
mod examples;
mod instances;
mod json_limits;
mod long_calls;
mod mcp;
mod mcp_endpoint;
mod mini_apps;
mod model_streams;
mod operations;
mod rich_parts;
mod socket;
mod stored;
mod support;
mod switches;
mod threads;
mod tools;
mod views;
