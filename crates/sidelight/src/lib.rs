//! The Sidelight server and command line.
//!
//! To add a kind of agent or a source of tools, write a `main` that passes them to [`main`] as [`Extensions`].

mod agents;
mod allocator;
mod app_commands;
mod app_watch;
mod auth;
mod backup;
mod bridge;
mod chores;
mod cli;
mod company;
mod config;
mod data_dir;
mod doctor;
mod extension;
mod files;
mod homes;
mod http;
mod keys;
mod mcp_list;
mod notifications;
mod permitted;
mod run;
mod server;
mod signals;
mod site;
mod voice;
mod wiring;

pub use cli::main;
pub use server::{Extensions, Server, ServerOptions};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The process's variables, read once so that nothing deeper depends on the process.
type Environment = std::collections::HashMap<String, String>;
