//! An MCP server written at the JSON-RPC level, so that it shares no mistake with the client's library.
//!
//! The `test-mcp-server` binary ([`mcp_server_path`]) speaks over stdio. With `--http` it prints its URL, and serves
//! until its input closes. [`Options`] lists the flags: the revision, and so the era, and the faults.
//!
//! | Tool | Effect |
//! |---|---|
//! | `echo {text}` | Returns the text. Read-only |
//! | `weather` | The text `Sunny`, and other `structuredContent` and `_meta` |
//! | `image`, `link` | A PNG of one pixel; a link to a resource, and an embedded one |
//! | `about` | As JSON text: `pid`, `args`, `cwd`, `env`, the client's `capabilities` and the request's `headers` |
//! | `progress {gate?}` | Reports 1 of 3 and 2 of 3, holds at the gate if there is one, and reports 3 of 3 |
//! | `wait {gate}`, `release {gate}` | Holds until it is cancelled or the gate is released; releases a gate for good |
//! | `add_tool {name}`, `remove_tool {name}` | Changes the tool list, and says so. The new tool echoes |
//! | `form`, `confirm`, `visit {url}` | Elicits every kind of field, no field, or a visit. Returns the answer as JSON text |
//! | `visit_first {url}` | Under a handshake, fails once with the error that demands a visit. Otherwise as `visit` |
//! | `task {gate?, ask?, fail?}` | Runs as a task: holds at the gate, then elicits a name, fails, or returns `Task done` |
//! | `fail`, `refuse`, `crash` | A result with `isError`; a JSON-RPC error; a line on stderr and exit code 3 |
//! | `forget_sessions` | Over HTTP, every session is unknown from now on |
//! | `expire_tokens`, `revoke_tokens` | With `--oauth`, the access tokens so far stop working; the refresh tokens too |
//!
//! It has the resources `test://note` (text) and `test://pixel` (a blob), the template `test://notes/{id}`, and the
//! prompts `greet {name}` and `review`.
//!
//! `--fixture FILE` adds to these. Each tool and resource is listed as it is written, less the keys named here:
//!
//! ```json
//! {
//!   "tools": [{"name": "show", "_meta": {"ui": {"resourceUri": "ui://a"}}, "result": {"content": []}, "gate": "g"}],
//!   "resources": [{"uri": "ui://a", "mimeType": "text/html;profile=mcp-app", "_meta": {}, "text": "<p>"}]
//! }
//! ```
//!
//! A tool holds at its `gate`, and then gives its `result` or its JSON-RPC `error`. With neither, it returns its
//! arguments as text and as `structuredContent`. A resource has `text`, `blob`, or a `file` beside the fixture that is
//! read each time; `"listed": false` keeps it out of the list.
//!
//! With `--control ADDRESS`, the server connects to a TCP port of the test's, which [`Control`] can open. Each line that
//! it reads there releases the gate of that name. It writes one JSON object a line: `{"event": "started", "pid": …}`,
//! `{"event": "received", "message": …}`, `{"event": "waiting", "gate": …}`, `{"event": "cancelled", "tool": …}`,
//! `{"event": "challenged"}` for a POST with no valid token, and `{"event": "refresh"}`.

mod catalogue;
mod control;
mod http;
mod issuer;
mod library;
mod request;
mod server;
mod stdio;
mod tasks;
mod tools;

use std::path::PathBuf;

pub use control::Control;
pub use http::router;
pub use stdio::serve_stdio;

const STATELESS: &str = "2026-07-28";

#[derive(clap::Parser)]
pub struct Options {
    /// Serve streamable HTTP on this loopback port, or on a free one
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0")]
    pub http: Option<u16>,
    /// The only revision that it speaks. 2026-07-28 is stateless, and the earlier ones shake hands
    #[arg(long, default_value = "2025-11-25")]
    revision: String,
    /// What a server that shakes hands does on server/discover
    #[arg(long, value_enum, default_value = "error")]
    discover: OnDiscover,
    /// List tool_01 to tool_20 in place of its own tools. tool_07 is malformed, and the others echo
    #[arg(long)]
    malformed_tool: bool,
    /// List its tools in pages of this many
    #[arg(long)]
    page_size: Option<usize>,
    /// Write this line to stderr at the start
    #[arg(long, value_name = "LINE")]
    pub stderr: Vec<String>,
    /// Then exit with this code
    #[arg(long, value_name = "CODE")]
    pub exit: Option<i32>,
    /// Keep running after its input closes
    #[arg(long)]
    pub linger: bool,
    /// Answer nothing until this gate is released
    #[arg(long, value_name = "GATE")]
    hold: Option<String>,
    /// Over HTTP, open the GET stream only after a tool is called, or after two seconds
    #[arg(long)]
    late_stream: bool,
    /// Over HTTP, answer 401 unless this is the Authorization header
    #[arg(long)]
    authorization: Option<String>,
    /// Over HTTP, be an OAuth issuer too, and demand its tokens
    #[arg(long)]
    oauth: bool,
    /// Hold each refresh of a token until this gate is released
    #[arg(long, value_name = "GATE")]
    hold_refresh: Option<String>,
    /// A JSON file of more tools and resources
    #[arg(long, value_name = "FILE")]
    fixture: Option<PathBuf>,
    /// List only what the fixture has
    #[arg(long)]
    only_fixture: bool,
    /// Report events to this address, and take the names of released gates from it
    #[arg(long, value_name = "ADDRESS")]
    control: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OnDiscover {
    Error,
    Silent,
    Exit,
}

impl Options {
    pub fn from_flags(flags: &[&str]) -> Self {
        clap::Parser::parse_from([&["test-mcp-server"], flags].concat())
    }

    fn is_stateless(&self) -> bool {
        self.revision == STATELESS
    }
}

pub fn mcp_server_path() -> PathBuf {
    crate::program_path("test-mcp-server")
}
