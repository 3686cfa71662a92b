//! Child processes that end when the server does, with everything that they started.

mod child;
mod environment;
#[cfg_attr(windows, path = "family/windows.rs")]
#[cfg_attr(unix, path = "family/unix.rs")]
mod family;
mod stderr;

pub use child::{Child, Ending, Pipes, Program, StartError};
pub use stderr::StderrTail;
