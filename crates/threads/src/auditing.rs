//! What a thread puts in the audit log. Entries go in the same commit as what they tell of.

use serde_json::{Value, json};
use sidelight_protocol::{Arguments, Ask, AskOutcome, AuditAction, CallRecord, JsonObject, Question};
use sidelight_store::{Audited, Write};

use crate::{Call, LiveThread, OwnReport, Turn, call::Place, clip, guests::Who, live::State};

const CHARS_OF_LARGE_ARGUMENT: usize = 8000;

/// A large argument is known by its hash, with its start if `whole` has it.
fn described(shown: &Arguments, whole: Option<&JsonObject>) -> JsonObject {
    let mut arguments = shown.arguments.clone();
    for (key, handle) in shown.stored_arguments.iter().flatten() {
        let mut large = json!({"sha256": handle.hash, "bytes": handle.bytes});
        if let Some(value) = whole.and_then(|whole| whole.get(key)) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            large["start"] = clip(&text, CHARS_OF_LARGE_ARGUMENT).into();
        }
        arguments.insert(key.clone(), large);
    }
    arguments
}

impl LiveThread {
    fn entry(&self, id: &str, action: AuditAction, subject: &str, surface: &str) -> Audited {
        Audited { id: id.to_owned(), ..Audited::new(&self.owner, action, subject, surface).in_thread(&self.id) }
    }

    /// Only approvals and permissions: other answers are part of the conversation.
    pub(crate) fn answer_entry(
        &self,
        state: &State,
        ask: &Ask,
        given: &Value,
        outcome: AskOutcome,
        surface: &str,
    ) -> Option<Write> {
        let (subject, arguments) = match &ask.question {
            Question::Approval(approval) => (&approval.tool, &approval.arguments),
            Question::Permission(permission) => (&permission.title, &permission.arguments),
            _ => return None,
        };
        // The call's own entry has the arguments as they ran.
        let known = ["decision", "remember", "optionId"].into_iter().filter(|key| given[key].to_string().len() <= 200);
        let answer: JsonObject = known.filter_map(|key| Some((key.to_owned(), given.get(key)?.clone()))).collect();
        let details =
            json!({"callId": ask.question.call_id(), "arguments": described(arguments, None), "answer": answer});
        let agent =
            state.turn.as_ref().filter(|_| ask.view_id.is_none()).and_then(Turn::who).map(|who| who.id().to_owned());
        let entry = self.entry(&ask.id, AuditAction::Answer, subject, surface).with(details).ending(outcome);
        Some(Write::Audit(Box::new(Audited { agent, ..entry })))
    }
}

impl Call {
    /// The record, and its entry.
    pub(crate) fn recorded(&self, record: CallRecord) -> [Write; 2] {
        let who = if let Place::Turn(turn) = &self.place { turn.who() } else { None };
        let surface = match (&self.place, who) {
            (Place::App(..), _) => &record.caller,
            (_, Some(Who::Agent(_))) => "agent",
            (_, Some(Who::Client { .. })) => "mcp",
            (_, None) => "chat",
        };
        // The large arguments of built-in tools are views, which must go when their thread does.
        let whole = Some(self.arguments()).filter(|_| !record.tool.starts_with("sidelight."));
        let details = json!({
            "arguments": described(&record.arguments, whole),
            "basis": record.basis,
            "decidedBy": record.decided_by,
        });
        let entry = self
            .thread()
            .entry(&record.id, AuditAction::Call, &record.tool, surface)
            .with(details)
            .ending(record.state);
        let entry = Audited { agent: who.map(|who| who.id().to_owned()), ..entry };
        [Write::Call(Box::new(record)), Write::Audit(Box::new(entry))]
    }
}

impl Turn {
    pub(crate) fn own_entry(&self, report: &OwnReport, title: &str, shown: &Arguments) -> Write {
        let details = json!({"category": clip(&report.call.category, 50), "arguments": described(shown, Some(&report.arguments))});
        let entry =
            self.thread().entry(&report.id, AuditAction::AgentTool, title, "agent").with(details).ending(report.state);
        Write::Audit(Box::new(Audited { agent: self.agent_id().map(str::to_owned), ..entry }))
    }
}
