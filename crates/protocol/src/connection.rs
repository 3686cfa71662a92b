//! A person's connections to MCP servers.

use std::collections::BTreeMap;

use crate::Timestamp;

wire! {
    pub struct McpConnection {
        /// The id of the source.
        pub id: String,
        pub name: String,
        pub transport: McpTransport,
        /// The program's name, or the URL's origin. Arguments, paths and queries may hold secrets.
        pub address: String,
        /// The file that names it. Absent if the person added it, and only then can they remove it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub file: Option<String>,
        pub trusted: bool,
        pub state: McpState,
        /// What went wrong, and what to do.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
        /// When it will be started again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retry_at: Option<Timestamp>,
        /// The MCP revision in use.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub revision: Option<String>,
        /// The name and version that the server gives itself.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub server: Option<String>,
        /// OAuth tokens are stored for it.
        pub signed_in: bool,
        pub tools: Vec<McpTool>,
        pub skipped_tools: Vec<SkippedTool>,
        /// Its last lines, oldest first.
        pub stderr: Vec<String>,
    }

    pub struct McpTool {
        pub name: String,
        pub title: String,
        pub description: String,
        pub read_only: bool,
        pub has_app: bool,
        /// False if only its server's apps can call it.
        pub for_model: bool,
    }

    pub struct SkippedTool {
        pub name: String,
        pub reason: String,
    }

    /// An entry, or a whole file, of `mcp_config` that could not be used.
    pub struct SkippedEntry {
        pub file: String,
        /// Absent if the fault is the file's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        pub reason: String,
    }

    pub struct ConnectionList {
        pub connections: Vec<McpConnection>,
        pub skipped: Vec<SkippedEntry>,
    }

    /// A remote server, for this person alone.
    pub struct NewConnection {
        pub name: String,
        pub url: String,
        /// Sealed, and never returned.
        pub headers: Option<BTreeMap<String, String>>,
    }

    pub struct SignInStart {
        /// The page to open.
        pub url: String,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum McpTransport {
        Stdio,
        Http,
    }

    #[derive(Copy, Eq)]
    pub enum McpState {
        Starting,
        Ready,
        NeedsSignIn,
        Failed,
        /// Its file turns it off.
        Disabled,
    }

    #[derive(Copy, Eq)]
    pub enum SourceChange {
        /// It came, went, or its connection's state changed. Its tools may have changed with that.
        State,
        Tools,
        Resources,
        Prompts,
    }
}
