//! What an agent is, and what it is given.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use serde_json::Value;
use sidelight_protocol::{AgentControls, Command, JsonObject, OptionChange, Problem, ToolResult};

use crate::{AgentThread, Press, Pressed, Turn};

/// Runs turns. One value serves many threads at once. Methods added later will have defaults.
#[async_trait]
pub trait Agent: Send + Sync {
    /// The name that people see.
    fn name(&self) -> String;

    fn model(&self) -> Option<String> {
        None
    }

    /// Answers the end of [`Turn::history`]. An error fails the turn, which keeps what it has written.
    ///
    /// Stop and the watchdog drop this future; the host then gives every unfinished call a result.
    async fn run(&self, turn: Turn) -> Result<(), Problem>;

    /// Whether `run` can go on from a history that ends with tool results. If so, a turn that waits for an approval
    /// survives a restart: the host finishes the calls and then calls `run` again.
    fn resumes(&self) -> bool {
        false
    }

    /// Whether `run` calls [`Turn::reserve`] before each request to its model. If not, and its tokens have a price, a
    /// turn starts only while the person has credits left, and its usage is charged at the end.
    fn reserves(&self) -> bool {
        false
    }

    /// A short title for a thread that begins with this text.
    async fn suggest_title(&self, _first_message: &str) -> Option<String> {
        None
    }

    /// True for an agent that can reach the server's files or run commands there.
    fn owner_only(&self) -> bool {
        false
    }

    /// The folders that a thread may work in or under, with the usual one first. See [`AgentThread::folder`].
    fn folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A command comes back as a message, `/name arguments`. Call [`AgentThread::changed`] when the list changes.
    async fn commands(&self, _thread: AgentThread) -> Result<Vec<Command>, Problem> {
        Ok(Vec::new())
    }

    /// Without `start`, answer at once with what is known.
    async fn controls(&self, _thread: AgentThread, _start: bool) -> Result<AgentControls, Problem> {
        Ok(AgentControls::default())
    }

    /// The host has checked the change against [`Self::controls`].
    async fn set_option(&self, _thread: AgentThread, _change: OptionChange) -> Result<(), Problem> {
        Ok(())
    }

    /// A person pressed a button that this agent posted. After an error they can press it again.
    async fn press(&self, _thread: AgentThread, _press: Press) -> Result<Pressed, Problem> {
        Ok(Pressed::NotHandled)
    }

    /// What a fork begins with, of all that was given to [`AgentThread::remember`] in its source.
    fn memory_for_fork(&self, _memory: Value) -> Option<Value> {
        None
    }

    /// The server is stopping, and every thread has closed. Return once the agent's processes have ended.
    async fn stopped(&self) {}
}

/// Where threads look their agents up.
pub trait Agents: Send + Sync {
    fn get(&self, id: &str) -> Option<Arc<dyn Agent>>;
    fn default_id(&self) -> Option<String>;

    /// For a person who may not use the default. The first that they may use takes its place.
    fn ids(&self) -> Vec<String> {
        Vec::new()
    }
}

/// One entry of a thread's history, in no vendor's format.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Exchange {
    /// What the person wrote, with the text of their files.
    User(String),
    /// A tool that the person ran by hand, or through an outside MCP client.
    HandCall(PastCall),
    /// One answer of a model, with the results of the calls in it. It has text, calls or both.
    Step(Step),
    /// A picture, or a PDF that has no text. It comes before the `User` whose message it is in.
    Media(Media),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Media {
    pub name: String,
    pub mime_type: String,
    pub base64: String,
}

impl Media {
    pub fn new(name: impl Into<String>, mime_type: impl Into<String>, base64: String) -> Self {
        Self { name: name.into(), mime_type: mime_type.into(), base64 }
    }

    pub fn is_image(&self) -> bool {
        self.mime_type.starts_with("image/")
    }

    /// What to tell a model in its place, if it cannot take it.
    pub fn withheld(&self) -> String {
        format!("(From Sidelight: you cannot see {:?}. Tell the user so, if they ask about it.)", self.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    pub text: String,
    pub calls: Vec<PastCall>,
    /// What this same agent gave to [`Turn::end_step`]. Absent for another agent's step, and for one that was cut off.
    pub note: Option<Value>,
}

/// A finished call. Every call has a result, also one that Stop or a crash cut short.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PastCall {
    /// The host's id: `call_` and lower-case letters and digits.
    pub id: String,
    pub name: String,
    pub arguments: JsonObject,
    /// Already cut to the length that a model is shown.
    pub result: ToolResult,
}

/// A tool as a model is told of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// Always an object. It is shared, because every running turn holds every tool.
    pub input_schema: Arc<Value>,
    /// An agent that is short of room may leave out any other tool, since `find_tools` still finds it.
    pub built_in: bool,
    /// What its source says of using its tools, fenced. It is the same on each of them.
    pub source_advice: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToolRequest {
    /// From [`Turn::start_call`].
    pub call_id: String,
    pub name: String,
    /// An error says why the arguments are unusable. Such a call never runs, and the error is its result.
    pub arguments: Result<JsonObject, String>,
    /// Arguments that the person may change if the call needs their approval.
    pub editable: Vec<String>,
}

impl Step {
    pub fn new(text: impl Into<String>, calls: Vec<PastCall>, note: Option<Value>) -> Self {
        Self { text: text.into(), calls, note }
    }
}

impl PastCall {
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: JsonObject, result: ToolResult) -> Self {
        Self { id: id.into(), name: name.into(), arguments, result }
    }
}

impl ToolSpec {
    pub fn new(name: impl Into<String>, description: impl Into<String>, input_schema: Arc<Value>) -> Self {
        Self { name: name.into(), description: description.into(), input_schema, built_in: false, source_advice: None }
    }
}

impl ToolRequest {
    pub fn new(call_id: impl Into<String>, name: impl Into<String>, arguments: Result<JsonObject, String>) -> Self {
        Self { call_id: call_id.into(), name: name.into(), arguments, editable: Vec::new() }
    }
}
