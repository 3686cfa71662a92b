//! The server as its users meet it: the real binary, a real store, and a scripted model over HTTP.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod access;
mod agents;
mod approvals;
mod apps;
mod charts;
mod command_line;
mod durability;
mod long_calls;
mod mcp;
mod model_streams;
mod socket;
mod support;
mod switches;
mod threads;
mod tools;
mod views;
