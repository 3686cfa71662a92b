//! The MCP client, against a real server on both transports and in both eras.

mod added;
mod calls;
mod lifetime;
mod listing;
mod questions;
mod sign_in;
