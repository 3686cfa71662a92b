//! One model at one service.

use std::sync::Arc;

use rig_core::completion::{self, CompletionRequest, Message, ToolDefinition};
use rig_core::message::ToolName;
use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::JsonObject;
use sidelight_threads::{Exchange, ToolSpec};

use super::answer::AnswerStream;
use super::note::Author;
use super::transport::{Heartbeat, Link};
use super::{Endpoint, Failure, Fragment, messages, schema, wires};
use crate::vendor::Vendor;

const LINE_BYTES: usize = 400;

#[derive(Clone)]
pub struct ModelOptions {
    pub model: String,
    pub context_window: Option<u32>,
    pub max_output_tokens: Option<u32>,
    pub reasoning: Option<Reasoning>,
    pub temperature: Option<f64>,
    pub extra_body: JsonObject,
}

#[derive(Clone, Copy)]
pub struct Reasoning(completion::Reasoning);

impl Reasoning {
    pub const CHOICES: &str = r#""off", "minimal", "low", "medium", "high", "xhigh", "max" or a number of tokens"#;

    pub fn parse(setting: &Value) -> Option<Self> {
        Some(Self(match setting {
            Value::Number(tokens) => completion::Reasoning::Budget { tokens: tokens.as_u64()?.try_into().ok()? },
            word if word == "off" => completion::Reasoning::Off,
            word => completion::Effort::deserialize(word).ok()?.into(),
        }))
    }
}

pub struct Prompt<'a> {
    pub thread_id: &'a str,
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub history: &'a [Exchange],
}

pub struct Model {
    endpoint: Arc<Endpoint>,
    options: ModelOptions,
    author: Author,
}

impl Model {
    pub fn new(endpoint: Endpoint, options: ModelOptions) -> Self {
        Self { author: Author::new(&endpoint, &options.model), endpoint: Arc::new(endpoint), options }
    }

    /// Another model at the same service, with the same settings.
    pub fn sibling(&self, model: String) -> Self {
        let options = ModelOptions { model, ..self.options.clone() };
        Self { author: Author::new(&self.endpoint, &options.model), endpoint: self.endpoint.clone(), options }
    }

    pub async fn siblings(&self) -> Result<Vec<String>, Failure> {
        self.endpoint.list_models().await
    }

    pub fn reads_scans(&self) -> bool {
        self.endpoint.vendor.is_hosted()
    }

    pub fn options(&self) -> &ModelOptions {
        &self.options
    }

    /// As configured, or else as the vendor publishes it.
    pub fn context_window(&self) -> Option<u32> {
        self.options.context_window.or_else(|| wires::catalogued(&self.endpoint, &self.options.model)?.context_window)
    }

    /// Nothing is sent until the stream is read. `heartbeat` is called whenever bytes arrive.
    pub fn stream(
        &self,
        prompt: &Prompt,
        heartbeat: impl Fn() + Send + Sync + 'static,
    ) -> Result<AnswerStream<'_>, Failure> {
        let mut request = CompletionRequest::new(Message::system(prompt.system));
        request.chat_history.extend(messages::from_history(prompt.history, &self.author));
        request.tools = prompt.tools.iter().filter_map(|tool| self.definition(tool)).collect();
        request.max_tokens = self.options.max_output_tokens.map(u64::from);
        request.temperature = self.options.temperature;
        request.options.reasoning = self.options.reasoning.map(|reasoning| reasoning.0);
        self.open(request, Some(prompt.thread_id), Arc::new(heartbeat))
    }

    /// One question, outside any thread.
    pub fn ask(
        &self,
        question: &str,
        max_tokens: u32,
        heartbeat: impl Fn() + Send + Sync + 'static,
    ) -> Result<AnswerStream<'_>, Failure> {
        self.open(CompletionRequest::new(question).max_tokens(u64::from(max_tokens)), None, Arc::new(heartbeat))
    }

    /// The first line of the answer to one question. It hangs up on the rest.
    pub async fn first_line(&self, question: &str, max_tokens: u32) -> Result<String, Failure> {
        let mut stream = self.ask(question, max_tokens, || ())?;
        let mut text = String::new();
        while text.len() < LINE_BYTES
            && !text.trim_start().contains('\n')
            && let Some(fragment) = stream.next().await?
        {
            if let Fragment::Text(more) = fragment {
                text += &more;
            }
        }
        Ok(text.trim().lines().next().unwrap_or_default().to_owned())
    }

    fn open(
        &self,
        request: CompletionRequest,
        cache_key: Option<&str>,
        heartbeat: Heartbeat,
    ) -> Result<AnswerStream<'_>, Failure> {
        let link = Link { endpoint: self.endpoint.clone(), heartbeat };
        let stream = wires::open(link, &self.options, request, cache_key)?;
        Ok(AnswerStream::new(stream, &self.endpoint, &self.author))
    }

    fn definition(&self, tool: &ToolSpec) -> Option<ToolDefinition> {
        let schema = tool.input_schema.as_object()?;
        let parameters = match self.endpoint.vendor {
            Vendor::Anthropic | Vendor::OpenAi => schema::with_plain_root(schema),
            Vendor::Gemini | Vendor::Ollama | Vendor::Compatible => schema::portable(schema),
        };
        Some(ToolDefinition::new(ToolName::new(&tool.name).ok()?, &tool.description, parameters.into()))
    }
}
