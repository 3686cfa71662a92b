//! The server as its users meet it: the real binary, a real store, and a scripted model over HTTP.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod access;
mod agents;
mod approvals;
mod command_line;
mod durability;
mod model_streams;
mod socket;
mod support;
mod threads;
mod tools;
mod views;
