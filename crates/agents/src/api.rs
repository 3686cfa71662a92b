//! Requests to a model service. No rig type leaves this module.

mod answer;
mod endpoint;
mod failure;
mod lean;
mod listing;
mod messages;
mod model;
mod note;
mod schema;
mod transport;
mod wires;

pub use answer::{Answer, Call, Ending, Fragment};
pub use endpoint::Endpoint;
pub use failure::{Cause, Failure};
pub use model::{Model, ModelOptions, Prompt, Reasoning};
