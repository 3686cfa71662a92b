//! Child processes that end when the server does.
