//! Tools that an agent runs itself. The host shows them, and asks on the agent's behalf; it runs nothing.

use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{
    Approval, Arguments, AskOutcome, CallState, Change, JsonObject, OwnCall, Part, Permission, PermissionAnswer,
    PermissionOption, PlanEntry, Problem, Question, ToolPart, ToolResult, json_depth,
};
use sidelight_store::{hash, now, ordered_id};

use crate::{
    AgentThread, CallOutcome, LiveThread, Result, ThreadError, Turn, answers::fault, clip, editable, editable_schema,
    parts::new_part,
};

const LONGEST_TITLE: usize = 4000;
const MOST_PLAN_ENTRIES: usize = 200;

/// One row, as it is now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnReport {
    pub id: String,
    pub call: OwnCall,
    pub arguments: JsonObject,
    pub state: CallState,
    /// Its result, once `state` is final.
    pub output: String,
}

/// A call that the agent will run itself if a person approves. `_sidelight/approve` takes it as JSON.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ApprovalRequest {
    pub name: String,
    pub description: String,
    pub arguments: JsonObject,
    pub input_schema: Value,
    /// The properties of `input_schema` that the person may change.
    pub editable: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Approved {
    /// Run it with these arguments, and tell the model of them if they differ from its own.
    With(JsonObject),
    /// Only `denied` says that the person refused.
    No(AskOutcome),
}

impl OwnReport {
    /// `category` is as in [`OwnCall`].
    pub fn new(title: impl Into<String>, category: impl Into<String>) -> Self {
        let call = OwnCall { title: title.into(), category: category.into(), content: Vec::new() };
        Self {
            id: ordered_id("call"),
            call,
            arguments: JsonObject::new(),
            state: CallState::Running,
            output: String::new(),
        }
    }

    pub fn finish(&mut self, state: CallState, output: impl Into<String>) {
        (self.state, self.output) = (state, output.into());
    }
}

impl ApprovalRequest {
    pub fn new(name: impl Into<String>, arguments: JsonObject, input_schema: Value) -> Self {
        Self { name: name.into(), arguments, input_schema, ..Self::default() }
    }

    pub fn editable(mut self, key: impl Into<String>) -> Self {
        self.editable.push(key.into());
        self
    }
}

impl Turn {
    /// Shows the row, or brings it up to date.
    pub async fn own_call(&self, report: &OwnReport) -> std::result::Result<(), Problem> {
        let thread = self.thread();
        let (call, arguments) = thread.stored_form(report).await?;
        let result = match report.state.is_final() {
            true => {
                let outcome = CallOutcome { state: report.state, result: ToolResult::text(&report.output) };
                Some(thread.store_result(outcome).await?.1)
            }
            false => None,
        };
        let (_, ticket) = self.edit(|state| {
            if !state.log.thread.open_message().is_some_and(|open| open.tools().any(|call| call.id == report.id)) {
                let mut part = new_part(report.id.clone(), &call.category, report.state);
                part.own = Some(call.clone());
                state.push_part(Part::Tool(Box::new(part)));
            }
            state.log.write(self.own_entry(report, &call.title, &arguments));
            // An agent may go on calling it running while a person is asked about it.
            let is_asked = state.log.thread.asks.iter().any(|ask| ask.question.call_id() == Some(&report.id));
            let shown = if is_asked && result.is_none() { CallState::Waiting } else { report.state };
            state.edit_call(&report.id, |part| {
                let has_begun = matches!(report.state, CallState::Running | CallState::Done | CallState::Failed);
                part.started_at = part.started_at.or(has_begun.then(now));
                part.ended_at = result.as_ref().map(|_| part.ended_at.unwrap_or_else(now));
                part.name.clone_from(&call.category);
                (part.state, part.own, part.arguments, part.result) = (shown, Some(call), arguments, result);
            });
            Ok(())
        })?;
        self.still_working();
        Ok(thread.stored(ticket).await?)
    }

    /// Asks for an approval, in which the person may change the editable arguments. `report` is its row: it ends here
    /// if the answer is no, and is otherwise left running, with the approved arguments.
    pub async fn approve(
        &self,
        report: &mut OwnReport,
        request: ApprovalRequest,
    ) -> std::result::Result<Approved, Problem> {
        (report.state, report.arguments) = (CallState::Waiting, request.arguments.clone());
        self.own_call(report).await?;
        let (thread, name) = (self.agent_thread(), clip(&request.name, 200));
        let approval = Approval {
            call_id: report.id.clone(),
            summary: format!("{} wants to use its own tool “{name}”.", thread.requester()),
            tool: name.to_owned(),
            description: clip(&request.description, LONGEST_TITLE).to_owned(),
            definition_hash: hash(request.input_schema.to_string()),
            requester: thread.requester(),
            can_remember: false,
            covers_source: None,
            surface_id: None,
            step: None,
            editable: editable_schema(&request.input_schema, &request.editable),
            arguments: self.thread().stored_form(report).await?.1,
        };
        let settlement = thread.ask_until(Question::Approval(approval), std::future::pending()).await?;
        let edited = settlement.edited(&request.arguments);
        let unfit = edited.clone().zip(request.input_schema.as_object()).and_then(|(all, schema)| fault(schema, all));
        let approved = match (settlement.outcome, unfit) {
            (AskOutcome::Answered, None) => Approved::With(edited.clone().unwrap_or(request.arguments.clone())),
            (AskOutcome::Answered, Some(why)) => {
                report.finish(CallState::Failed, format!("Not run: after the change, {why}."));
                Approved::No(AskOutcome::Unavailable)
            }
            (AskOutcome::Denied, _) => {
                report.finish(CallState::Denied, "Not run: the user denied this call.");
                Approved::No(AskOutcome::Denied)
            }
            (outcome, _) => {
                report.finish(CallState::Cancelled, "Not run: nobody answered its approval.");
                Approved::No(outcome)
            }
        };
        if let Approved::With(arguments) = &approved {
            let note = |part: &mut _| edited.map(|edited| editable::describe(part, &request.arguments, &edited));
            self.edit(|state| Ok(state.edit_call(&report.id, |part| part.edit = note(part))))?;
            (report.state, report.arguments) = (CallState::Running, arguments.clone());
        }
        self.own_call(report).await.map(|()| approved)
    }

    /// Shows what the agent means to do, in place of this turn's earlier plan.
    pub fn plan(&self, mut entries: Vec<PlanEntry>) {
        entries.truncate(MOST_PLAN_ENTRIES);
        entries.iter_mut().for_each(|entry| entry.text = clip(&entry.text, 1000).to_owned());
        self.still_working();
        let _ = self.edit(|state| {
            let open = state.log.thread.open_message().ok_or(ThreadError::Closed)?;
            let earlier = open.parts.iter().position(|part| matches!(part, Part::Plan { .. }));
            if earlier.is_some() || !entries.is_empty() {
                let (message_id, index) = (open.id.clone(), earlier.unwrap_or(open.parts.len()));
                state.log.append(Change::PartSet { message_id, index, part: Part::Plan { entries } });
            }
            Ok(())
        });
    }
}

impl AgentThread {
    /// Asks about a call with the agent's own options, and returns the chosen one, or why there is none.
    pub async fn permit(
        &self,
        report: &OwnReport,
        options: Vec<PermissionOption>,
    ) -> std::result::Result<std::result::Result<PermissionOption, AskOutcome>, Problem> {
        let (OwnCall { title, category, content }, arguments) = self.thread.stored_form(report).await?;
        let (call_id, requester) = (Some(report.id.clone()), self.requester());
        let permission =
            Permission { call_id, requester, title, category, content, options: options.clone(), arguments };
        let move_row = |from, to| {
            let change = |call: &mut ToolPart| call.state = if call.state == from { to } else { call.state };
            self.thread.edit(|state| Ok(state.edit_call(&report.id, change)))
        };
        move_row(CallState::Running, CallState::Waiting)?;
        let settlement = self.ask_until(Question::Permission(permission), std::future::pending()).await?;
        if settlement.outcome == AskOutcome::Answered {
            move_row(CallState::Waiting, CallState::Running)?;
        }
        let answer = settlement.answer.and_then(|answer| PermissionAnswer::deserialize(answer.value).ok());
        let chosen = answer.and_then(|answer| options.into_iter().find(|option| option.option_id == answer.option_id));
        Ok(chosen.ok_or(settlement.outcome))
    }
}

impl LiveThread {
    async fn stored_form(&self, report: &OwnReport) -> Result<(OwnCall, Arguments)> {
        let OwnCall { title, category, content } = &report.call;
        let mut arguments = report.arguments.clone();
        // An event that nests too deeply could not be read back.
        for value in arguments.values_mut().filter(|value| json_depth(value) >= self.services.options.limits.json_depth)
        {
            *value = value.to_string().into();
        }
        let content = self.store_parts(content.clone()).await?;
        let title = match clip(title, LONGEST_TITLE) {
            all if all.len() == title.len() => title.clone(),
            start => format!("{start}…"),
        };
        let call = OwnCall { title, category: clip(category, 50).to_owned(), content };
        Ok((call, self.store_arguments(&arguments, &[]).await?))
    }
}
