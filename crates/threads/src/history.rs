//! A thread's messages, as an agent reads them.

use std::collections::HashMap;

use serde_json::Value;
use sidelight_protocol::{JsonObject, Message, Part, Role, ToolPart};
use sidelight_store::patiently;

use crate::{Exchange, LiveThread, PastCall, Result, Step, clip};

/// The notes of one message, by the number of parts that it had when each step ended.
type StepEnds = HashMap<usize, Option<Value>>;

impl LiveThread {
    pub(crate) async fn history(&self, reader: Option<&str>) -> Result<Vec<Exchange>> {
        let (open, seq) = self.stored_state().await.map(|thread| (thread.messages, thread.seq))?;
        let store = &self.services.store;
        let mut messages = patiently(|| store.messages_through(&self.id, seq, seq, usize::MAX)).await?;
        messages.extend(open);
        let newest = messages.iter().rposition(|message| message.role == Role::User).unwrap_or(0);
        self.exchanges(&messages, reader, newest).await
    }

    /// Pictures and scans are loaded for the messages from `media_from` on.
    pub(crate) async fn exchanges(
        &self,
        messages: &[Message],
        reader: Option<&str>,
        media_from: usize,
    ) -> Result<Vec<Exchange>> {
        let answers = messages.iter().filter(|message| message.role == Role::Assistant && !message.parts.is_empty());
        let answers: Vec<&str> = answers.map(|message| &*message.id).collect();
        let mut ends: HashMap<String, StepEnds> = HashMap::new();
        if !answers.is_empty() {
            for row in patiently(|| self.services.store.steps(&self.id, &answers)).await? {
                ends.entry(row.message_id).or_default().insert(row.part_count, row.note);
            }
        }
        let mut history = Vec::new();
        for (at, message) in messages.iter().enumerate() {
            match (message.role, message.tools().next()) {
                (Role::User, None) => history.extend(self.told(message, at >= media_from).await?),
                (Role::User, Some(call)) => history.extend(self.past_call(call).await?.map(Exchange::HandCall)),
                (Role::Assistant, _) if message.guest.is_some() => {
                    for call in message.tools() {
                        history.extend(self.past_call(call).await?.map(Exchange::HandCall));
                    }
                }
                (Role::Assistant, _) => {
                    let ends = ends.remove(&message.id).unwrap_or_default();
                    let steps = self.steps(message, ends, message.agent.as_deref() == reader).await?;
                    history.extend(steps.into_iter().map(Exchange::Step));
                }
            }
        }
        Ok(history)
    }

    async fn steps(&self, message: &Message, mut ends: StepEnds, with_notes: bool) -> Result<Vec<Step>> {
        let last_marked = ends.keys().copied().max().unwrap_or(0);
        let mut steps = Vec::new();
        let mut step = Step::default();
        for (index, part) in message.parts.iter().enumerate() {
            match part {
                Part::Text { text } => {
                    // Where the agent marked no end, text after a call shows that a new step began.
                    if index >= last_marked && !step.calls.is_empty() {
                        steps.push(std::mem::take(&mut step));
                    }
                    step.text.push_str(text);
                }
                Part::Tool(call) => match &call.own {
                    // No other agent has that tool, so it cannot be given as a call.
                    Some(own) => {
                        step.text += &format!("\n[Used a tool: {} ({:?})]\n", clip(&own.title, 300), call.state)
                    }
                    None => step.calls.extend(self.past_call(call).await?),
                },
                _ => {}
            }
            if let Some(note) = ends.remove(&(index + 1)) {
                step.note = note.filter(|_| with_notes);
                steps.push(std::mem::take(&mut step));
            }
        }
        steps.push(step);
        steps.retain(|step| !step.text.trim().is_empty() || !step.calls.is_empty());
        Ok(steps)
    }

    /// `None` for a call of the running turn that has not finished.
    pub(crate) async fn past_call(&self, call: &ToolPart) -> Result<Option<PastCall>> {
        let Some(summary) = &call.result else { return Ok(None) };
        let result = self.services.tools.for_model(call, self.load_result(summary, call.state).await?);
        let arguments = self.load_arguments(call.edit.as_ref().map_or(&call.arguments, |edit| &edit.proposed)).await?;
        Ok(Some(match &call.via {
            Some(wrapper) => {
                let wrapped =
                    [("name".to_owned(), call.name.clone().into()), ("arguments".to_owned(), arguments.into())];
                PastCall::new(&call.id, wrapper, JsonObject::from_iter(wrapped), result)
            }
            None => PastCall::new(&call.id, &call.name, arguments, result),
        }))
    }
}
