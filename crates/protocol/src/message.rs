use crate::{Attachment, Block, ContextUse, PlanEntry, Problem, Timestamp, ToolPart};

wire! {
    /// What a person sent, or all that an agent did in one turn. A tool run by hand is a `user` message with one tool part.
    pub struct Message {
        pub id: String,
        pub role: Role,
        pub parts: Vec<Part>,
        pub created_at: Timestamp,
        /// True while a turn still writes into it.
        pub open: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub client_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub agent: Option<String>,
        /// The name of the MCP client whose calls it holds. Such a message belongs to no turn of an agent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub guest: Option<String>,
        /// How the turn that wrote it ended. Absent on what an agent posted between turns.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub ending: Option<Ending>,
        /// After an edit or a retry: the first of the messages that it took the place of, which can still be read.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub replaces: Option<String>,
        /// True if the person said it in a voice conversation.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub spoken: Option<bool>,
    }

    pub struct Ending {
        pub reason: EndReason,
        /// Why it failed, or what interrupted it if that was not Stop.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error: Option<Problem>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub usage: Option<Usage>,
        /// The model that answered, if the agent names one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub model: Option<String>,
        /// How full the model's context window was, if its size is known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub context: Option<ContextUse>,
    }

    /// Tokens, summed over a turn's requests.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub struct Usage {
        /// All input, cached or not.
        pub input_tokens: u64,
        pub output_tokens: u64,
        pub cache_read_tokens: u64,
        pub cache_write_tokens: u64,
    }

    #[derive(Default)]
    pub struct NewMessage {
        /// It may be empty if there are quotes or attachments.
        pub text: String,
        pub quotes: Option<Vec<Quote>>,
        /// The ids of uploads, or of files in the message that it replaces.
        pub attachments: Option<Vec<String>>,
        /// A message of the person's. It and all later ones leave the thread, which must be idle.
        pub replaces: Option<String>,
        /// The answer will be read aloud, and the agent is told so.
        pub spoken: Option<bool>,
        /// Repeat it to retry safely: the message is sent once.
        pub client_id: Option<String>,
    }

    /// Something that the person picked on a surface. The page wrote it.
    pub struct Quote {
        /// The surface's name.
        pub source: String,
        pub label: String,
        pub text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub data: Option<serde_json::Value>,
    }

    pub struct NewRetry {
        /// The thread's agent from now on.
        pub agent: Option<String>,
        /// Repeat it to try this request again safely.
        pub client_id: Option<String>,
    }

    pub struct MessagePage {
        /// Oldest first.
        pub messages: Vec<Message>,
        /// Later messages exist. The running turn's is only in the thread itself.
        pub has_more: bool,
    }

    pub struct MessageAccepted {
        pub message_id: String,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum Role {
        User,
        Assistant,
    }

    #[serde(tag = "kind")]
    #[non_exhaustive]
    pub enum Part {
        Text { text: String },
        Reasoning { text: String },
        Tool(Box<ToolPart>),
        /// A remark for the person about the turn itself. Models are not shown it.
        Notice { text: String },
        Rich(Box<Block>),
        Quote(Box<Quote>),
        /// What the agent means to do. A message has at most one, which changes in place.
        Plan { entries: Vec<PlanEntry> },
        File(Box<Attachment>),
        /// From here on, the model gets this in place of all before the person's last `kept` messages. The text is
        /// empty while it is being written, and stays so if that failed.
        Summary { text: String, kept: usize },
    }

    #[derive(Copy, Eq)]
    pub enum EndReason {
        Done,
        Interrupted,
        Failed,
    }
}

impl Message {
    /// The text parts, as paragraphs.
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n\n")
    }

    pub fn quotes(&self) -> impl Iterator<Item = &Quote> {
        self.parts.iter().filter_map(|part| match part {
            Part::Quote(quote) => Some(&**quote),
            _ => None,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &Attachment> {
        self.parts.iter().filter_map(|part| match part {
            Part::File(file) => Some(&**file),
            _ => None,
        })
    }

    /// All that a search looks at.
    pub fn searchable_text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(text),
            Part::Rich(block) => Some(&block.text),
            Part::Quote(quote) => Some(&quote.text),
            Part::File(file) => Some(&file.name),
            Part::Tool(call) => call.view.as_ref().map(|view| &view.title),
            _ => None,
        });
        texts.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    pub fn tools(&self) -> impl Iterator<Item = &ToolPart> {
        self.parts.iter().filter_map(|part| match part {
            Part::Tool(tool) => Some(&**tool),
            _ => None,
        })
    }
}

impl Usage {
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
    }
}
