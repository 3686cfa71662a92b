//! The agent registry, the built-in loop over model APIs, and the client of coding agents in `acp`.
//!
//! `api` speaks to a model service and holds all use of rig. `builtin` is the loop, and knows no wire format.

mod acp;
mod api;
mod builtin;
mod discover;
mod registry;
mod retelling;
mod settings;
mod setup;
mod vendor;

pub use acp::{ACP_KIND, AcpFactory, BRIDGE_COMMAND, BRIDGE_TOKEN, BRIDGE_URL, find_coding_agents};
pub use discover::{Found, discover};
pub use registry::{AgentFactory, Registry, RegistryError, SettingError};
pub use setup::{list_models, try_agent};
pub use vendor::usual_address;
