//! Mini apps: web apps at their own addresses, which a thread can read and operate.

mod check;
mod descriptors;
mod framing;
mod registry;
mod report;
mod tokens;
mod tools;

pub use check::check_app;
pub use registry::{AppEntry, AppRegistry, Roster};
pub(crate) use report::describe;
pub use tokens::{AppTokens, Identity, TokenError};
pub use tools::MiniAppTools;
