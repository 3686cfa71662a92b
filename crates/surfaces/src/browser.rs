//! The person's own browser, through a paired extension.
//!
//! The server holds a task and delivers one step at a time, each only once. So the extension has nothing to resume, and
//! no reconnect can repeat a step or stand in for an approval.

mod consent;
mod delivery;
mod devices;
mod hosts;
mod language;
mod links;
mod report;
mod risk;
mod run;
mod tool;

pub use consent::allow_site;
pub use devices::{Connected, Devices, PairingError};
pub use hosts::OffLimits;
pub use tool::BrowserTool;
