//! Changing the parts of the open message.

use sidelight_protocol::{Arguments, CallState, Change, Handle, Part, ResultSummary, ToolPart};
use sidelight_store::{Write, hash, now};

use crate::{call_steps, clip, live::State, log::label};

const CUT_ARGUMENTS_CHARS: usize = 2000;

impl State {
    pub(crate) fn push_part(&mut self, part: Part) {
        let Some(message) = self.log.thread.open_message() else { return };
        self.log.append(Change::PartSet { message_id: message.id.clone(), index: message.parts.len(), part });
    }

    /// Returns `None` if the open message has no such call. A change that changes nothing is no event.
    pub(crate) fn edit_call<T>(&mut self, call_id: &str, change: impl FnOnce(&mut ToolPart) -> T) -> Option<T> {
        let message = self.log.thread.open_message()?;
        let (index, mut call) = message.parts.iter().enumerate().rev().find_map(|(index, part)| match part {
            Part::Tool(call) if call.id == call_id => Some((index, call.clone())),
            _ => None,
        })?;
        let value = change(&mut call);
        let part = Part::Tool(call);
        if part != message.parts[index] {
            self.log.append(Change::PartSet { message_id: message.id.clone(), index, part });
        }
        Some(value)
    }

    /// Gives a call its result, and returns the finished part.
    pub(crate) fn end_call(&mut self, call_id: &str, state: CallState, result: ResultSummary) -> Option<ToolPart> {
        let mut long_arguments = None;
        let finished = self.edit_call(call_id, |call| {
            (call.state, call.ended_at, call.result, call.progress) = (state, Some(now()), Some(result), None);
            call.steps.iter_mut().for_each(|steps| call_steps::settle(steps));
            if let Some(text) =
                call.partial_arguments.take_if(|text| clip(text, CUT_ARGUMENTS_CHARS).len() < text.len())
            {
                call.partial_arguments = Some(clip(&text, CUT_ARGUMENTS_CHARS).to_owned());
                call.stored_partial_arguments = Some(Handle { hash: hash(&text), bytes: text.len(), json: None });
                long_arguments = Some(text);
            }
            call.clone()
        })?;
        if let Some(text) = long_arguments {
            self.log.write(Write::Blob(text.into()));
        }
        metrics::counter!("sidelight_calls_total", "state" => label(state)).increment(1);
        self.log.write(Write::CallEnded { call_id: call_id.to_owned(), state });
        Some(finished)
    }
}

pub(crate) fn new_part(id: String, name: &str, state: CallState) -> ToolPart {
    ToolPart {
        id,
        name: clip(name, 200).to_owned(),
        tool: None,
        via: None,
        state,
        partial_arguments: None,
        stored_partial_arguments: None,
        arguments: Arguments::default(),
        started_at: None,
        ended_at: None,
        result: None,
        view: None,
        progress: None,
        own: None,
        edit: None,
        steps: None,
    }
}
