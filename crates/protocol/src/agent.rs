wire! {
    pub struct AgentInfo {
        pub id: String,
        pub name: String,
        /// The factory that made it, such as `anthropic`.
        pub kind: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub model: Option<String>,
        pub origin: AgentOrigin,
        /// For an agent that works in a folder: those that a thread can choose, with the usual one first. A thread
        /// can also choose any folder inside them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub folders: Option<Vec<String>>,
    }

    pub struct AgentList {
        pub agents: Vec<AgentInfo>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub default_agent: Option<String>,
    }

    /// A model API to try out or to add, from the set-up page.
    pub struct NewAgent {
        /// `anthropic`, `openai`, `gemini`, `ollama` or `openai-compatible`.
        pub kind: String,
        /// Needed to add an agent, but not to list a service's models.
        pub model: Option<String>,
        pub base_url: Option<String>,
        pub api_key: Option<String>,
    }

    pub struct FolderList {
        /// Whole paths, sorted. Hidden folders are left out.
        pub folders: Vec<String>,
    }

    pub struct ModelList {
        /// The suggested model comes first.
        pub models: Vec<String>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    #[non_exhaustive]
    pub enum AgentOrigin {
        /// From the configuration file.
        Configured,
        /// From a key variable, a local Ollama or a program on `PATH`.
        Found,
        /// From the set-up page. Only these can be removed through the API.
        Added,
    }
}
