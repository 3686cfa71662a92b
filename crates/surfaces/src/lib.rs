//! Surfaces: what an agent shows on a person's screen, and what it can see of it.
//!
//! This crate knows no HTTP routes, no agent and no MCP connection.

mod apps;
mod charts;
mod context;
mod document;
mod views;

pub use apps::{AppLoader, AppRequest, AppRequests, OfferedTools};
pub use charts::Charts;
pub use context::AppContext;
pub use document::{Document, FrameAssets};
pub use views::Views;
