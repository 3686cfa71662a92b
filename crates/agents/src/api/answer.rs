//! One answer of a model, as it streams and when it is complete.

use std::collections::HashMap;

use futures::StreamExt;
use reqwest::header::HeaderMap;
use rig_core::ProviderError;
use rig_core::completion::{CompletionResponse, FinishReason};
use rig_core::message::{AssistantContent, CallId, ToolCall};
use rig_core::streaming::{CompletionStream, Item, StreamEvent};
use serde_json::Value;
use sidelight_protocol::{JsonObject, Usage};

use super::note::{self, Author};
use super::{Endpoint, Failure};

const CUT_OFF: &str = "The arguments were cut off by the output limit, so the call did not run. \
    Call it again with shorter arguments.";

pub enum Fragment {
    Text(String),
    Reasoning(String),
    /// Calls are numbered from 0 in the order in which they start.
    CallStarted {
        name: String,
    },
    Arguments {
        call: usize,
        json: String,
    },
}

pub struct Answer {
    pub text: String,
    pub calls: Vec<Call>,
    pub usage: Usage,
    pub ending: Ending,
    /// What only this model can use. See [`Turn::end_step`](sidelight_threads::Turn::end_step).
    pub note: Option<Value>,
}

pub struct Call {
    /// Its number in [`Fragment::Arguments`].
    pub number: usize,
    pub name: String,
    /// An error is worded for the model.
    pub arguments: Result<JsonObject, String>,
}

pub enum Ending {
    Complete,
    OutputLimit,
    /// The model wrote a call that the service could not parse, and so left out.
    MalformedCall,
    Failed(Failure),
}

pub struct AnswerStream<'a> {
    stream: CompletionStream,
    endpoint: &'a Endpoint,
    author: &'a Author,
    /// Each call's number, by its place among rig's parts and, once it has ended, by its id.
    number_of_part: HashMap<usize, usize>,
    number_of_id: HashMap<CallId, usize>,
}

impl<'a> AnswerStream<'a> {
    pub(super) fn new(stream: CompletionStream, endpoint: &'a Endpoint, author: &'a Author) -> Self {
        Self { stream, endpoint, author, number_of_part: HashMap::new(), number_of_id: HashMap::new() }
    }

    pub async fn next(&mut self) -> Result<Option<Fragment>, Failure> {
        while let Some(item) = self.stream.next().await {
            if let Item::Event(event) = item.map_err(|error| explain(self.endpoint, error))?
                && let Some(fragment) = self.fragment(event)
            {
                return Ok(Some(fragment));
            }
        }
        Ok(None)
    }

    fn fragment(&mut self, event: StreamEvent) -> Option<Fragment> {
        match event {
            StreamEvent::Text { text, .. } => Some(Fragment::Text(text)),
            StreamEvent::Reasoning { text, .. } => Some(Fragment::Reasoning(text)),
            StreamEvent::Start { part, name: Some(name), .. } => {
                self.number_of_part.insert(part.index(), self.number_of_part.len());
                Some(Fragment::CallStarted { name: name.into() })
            }
            StreamEvent::Arguments { part, json } => {
                Some(Fragment::Arguments { call: *self.number_of_part.get(&part.index())?, json })
            }
            StreamEvent::End { part, content: AssistantContent::ToolCall(call) } => {
                self.number_of_id.insert(call.id, *self.number_of_part.get(&part.index())?);
                None
            }
            StreamEvent::Start { .. } | StreamEvent::End { .. } => None,
        }
    }

    pub async fn finish(self) -> Result<Answer, Failure> {
        let response = self.stream.finish().await.map_err(|error| explain(self.endpoint, error))?;
        let ending = ending(self.endpoint, &response);
        let cut_call = match (&ending, response.choice.last()) {
            (Ending::OutputLimit, Some(AssistantContent::ToolCall(call))) => Some(&call.id),
            _ => None,
        };
        let call = |call: &ToolCall| {
            let arguments = arguments(call, cut_call == Some(&call.id));
            Some(Call { number: *self.number_of_id.get(&call.id)?, name: call.function.name.to_string(), arguments })
        };
        let mut calls: Vec<_> = response.tool_calls().filter_map(call).collect();
        calls.sort_by_key(|call| call.number);
        let counted = &response.usage;
        let mut usage = Usage::new(counted.input_tokens.unwrap_or(0), counted.output_tokens.unwrap_or(0));
        usage.cache_read_tokens = counted.cached_input_tokens.unwrap_or(0);
        usage.cache_write_tokens = counted.cache_creation_input_tokens.unwrap_or(0);
        let text = response.text();
        let note = note::write(self.author, response.origin, response.choice, &self.number_of_id);
        Ok(Answer { text, calls, usage, ending, note })
    }
}

/// rig repairs broken JSON, and reads a call that was cut off before its first argument as `{}`.
fn arguments(call: &ToolCall, met_the_limit: bool) -> Result<JsonObject, String> {
    match &call.function.invalid_arguments {
        None if met_the_limit && call.function.arguments.is_empty() => Err(CUT_OFF.to_owned()),
        None => Ok(call.function.arguments.clone()),
        Some(_) if met_the_limit => Err(CUT_OFF.to_owned()),
        Some(text) => {
            let fault = serde_json::from_str::<Value>(text).err().map(|error| format!(" ({error})"));
            let fault = fault.unwrap_or_default();
            Err(format!("The arguments were not a valid JSON object{fault}, so the call did not run. Call it again."))
        }
    }
}

fn ending(endpoint: &Endpoint, response: &CompletionResponse) -> Ending {
    let detail = response.error.as_deref();
    match response.finish_reason() {
        Some(FinishReason::Length) => Ending::OutputLimit,
        Some(FinishReason::ContentFilter) => Ending::Failed(Failure::declined(endpoint, detail.unwrap_or_default())),
        Some(FinishReason::Other(reason)) if reason == "MALFORMED_FUNCTION_CALL" => Ending::MalformedCall,
        Some(FinishReason::Other(reason)) => {
            let said = detail.map_or_else(|| format!("it ended with the reason `{reason}`"), str::to_owned);
            Ending::Failed(Failure::reported(endpoint, None, &HeaderMap::new(), &said))
        }
        Some(_) => detail.map_or(Ending::Complete, |detail| Ending::Failed(Failure::unreadable(endpoint, detail))),
        // The stream was closed properly, and only the reason is missing.
        None => Ending::Complete,
    }
}

pub(super) fn explain(endpoint: &Endpoint, error: ProviderError) -> Failure {
    match error {
        ProviderError::Request(error) => {
            error.downcast_ref().cloned().unwrap_or_else(|| Failure::unsendable(endpoint, &error.to_string()))
        }
        ProviderError::UnsupportedOption(option) => Failure::unsendable(endpoint, &option.to_string()),
        ProviderError::ProviderResponse(response) if response.refusal => Failure::declined(endpoint, &response.body),
        ProviderError::ProviderResponse(response) => {
            Failure::reported(endpoint, response.status.map(u16::from), &HeaderMap::new(), &response.body)
        }
        ProviderError::Truncated => Failure::stream_stopped(),
        ProviderError::Json(error) => Failure::unreadable(endpoint, &error.to_string()),
        ProviderError::Response(detail) => Failure::unreadable(endpoint, &detail),
        other => Failure::unreadable(endpoint, &other.to_string()),
    }
}
