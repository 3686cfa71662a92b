//! Surfaces: what an agent shows on a person's screen, and what it can see of it.
//!
//! This crate knows no HTTP routes, no agent and no MCP connection.

mod apps;
mod browser;
mod charts;
mod context;
mod document;
mod mini_apps;
mod views;

pub use apps::{AppLoader, AppRequest, AppRequests, OfferedTools};
pub use browser::{BrowserTool, Connected, Devices, OffLimits, PairingError, allow_site};
pub use charts::Charts;
pub use context::AppContext;
pub use document::{Document, FrameAssets};
pub use mini_apps::{AppEntry, AppRegistry, AppTokens, Identity, MiniAppTools, Roster, TokenError, check_app};
pub use views::Views;
