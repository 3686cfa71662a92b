//! A tool call as a thread sees it: a part that moves through its states. [`Tools`] decides and runs it.

use async_trait::async_trait;
use futures::future::try_join_all;
use sidelight_protocol::{
    Approval, Arguments, Ask, AskOutcome, Basis, CallRecord, CallState, Change, JsonObject, Part, Problem, Question,
    ToolPart, ToolResult, ViewRef, json_depth,
};
use sidelight_store::{Write, now};

use crate::{LiveThread, Result, Settlement, ThreadError, ToolRequest, ToolSpec, Turn, clip, live::State};

/// The gateway, as threads know it.
#[async_trait]
pub trait Tools: Send + Sync {
    /// The tools that a model is told of, sorted.
    async fn specs(&self, scope: &Scope) -> Vec<ToolSpec>;

    /// What a call really refers to.
    async fn resolve(&self, scope: &Scope, name: &str, arguments: JsonObject) -> Resolved;

    /// An error means that the turn is over.
    async fn call(&self, call: &Call) -> Result<CallOutcome>;

    /// What a model is shown of a finished call's result. It must be the same each time.
    fn for_model(&self, call: &ToolPart, result: ToolResult) -> ToolResult;
}

/// Whose tools, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scope {
    pub owner: String,
    pub thread_id: Option<String>,
}

impl Scope {
    pub fn outside_thread(owner: &str) -> Self {
        Self { owner: owner.to_owned(), thread_id: None }
    }
}

pub struct Resolved {
    pub name: String,
    /// The real name, if there is such a tool.
    pub tool: Option<String>,
    /// The tool that wrapped the call as `{name, arguments}`.
    pub via: Option<String>,
    pub arguments: JsonObject,
    /// Arguments that travel by handle however small they are.
    pub by_handle: Vec<String>,
}

pub struct CallOutcome {
    pub state: CallState,
    pub result: ToolResult,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Caller {
    Agent { id: String, name: String },
    Person,
}

pub struct Call {
    turn: Turn,
    part: ToolPart,
    arguments: JsonObject,
}

impl Call {
    pub fn id(&self) -> &str {
        &self.part.id
    }

    pub fn name(&self) -> &str {
        &self.part.name
    }

    pub fn arguments(&self) -> &JsonObject {
        &self.arguments
    }

    /// The arguments as clients get them, with large ones by handle.
    pub fn shown_arguments(&self) -> &Arguments {
        &self.part.arguments
    }

    pub fn owner(&self) -> &str {
        &self.turn.thread().owner
    }

    pub fn thread_id(&self) -> &str {
        self.turn.thread_id()
    }

    pub fn scope(&self) -> Scope {
        self.turn.thread().scope()
    }

    pub fn caller(&self) -> Caller {
        let Some(id) = self.turn.agent_id() else { return Caller::Person };
        let agent = self.turn.thread().services.agents.get(id);
        Caller::Agent { id: id.to_owned(), name: agent.map_or_else(|| id.to_owned(), |agent| agent.name()) }
    }

    /// Waits for a person. After a restart this joins the ask that is still open, if it shows the same thing.
    pub async fn ask(&self, approval: Approval) -> Result<Settlement> {
        let same = |question: &Question| {
            matches!(question, Question::Approval(old) if (&old.call_id, &old.definition_hash, &old.arguments)
                == (&approval.call_id, &approval.definition_hash, &approval.arguments))
        };
        let (pending, _) = self.turn.edit(|state| {
            Ok(state.take_inherited(same).unwrap_or_else(|| {
                self.close_stale_ask(state);
                state.edit_call(self.id(), |call| call.state = CallState::Waiting);
                self.turn.thread().open_ask(state, Question::Approval(approval.clone()))
            }))
        })?;
        pending.await.map_err(|_| ThreadError::Closed)
    }

    /// Records how the call was decided. With `will_run`, the tool may run once this returns and not before,
    /// so that a crash can never hide a call that may have had an effect.
    pub async fn decide(&self, tool: &str, basis: Basis, decided_by: Option<String>, will_run: bool) -> Result<()> {
        let caller = match self.caller() {
            Caller::Agent { id, .. } => format!("agent:{id}"),
            Caller::Person => format!("user:{}", self.owner()),
        };
        let record = CallRecord {
            id: self.part.id.clone(),
            caller,
            tool: tool.to_owned(),
            arguments: self.part.arguments.clone(),
            basis,
            decided_by,
            decided_at: now(),
            state: if will_run { CallState::Running } else { CallState::Cancelled },
        };
        self.turn
            .commit(|state| {
                self.close_stale_ask(state);
                state.log.write(Write::Call(Box::new(record)));
                if will_run {
                    state
                        .edit_call(self.id(), |call| (call.state, call.started_at) = (CallState::Running, Some(now())));
                }
                Ok(())
            })
            .await
    }

    /// Puts a view at the place of this call.
    pub async fn show(&self, view: ViewRef) -> Result<()> {
        self.turn.commit(|state| Ok(state.edit_call(self.id(), |call| call.view = Some(view)))).await.map(drop)
    }

    async fn run(self) -> Result<ToolResult> {
        let outcome = self.turn.thread().services.tools.call(&self).await?;
        self.finish(outcome).await
    }

    async fn finish(self, outcome: CallOutcome) -> Result<ToolResult> {
        let thread = self.turn.thread();
        let (CallOutcome { state: end, result }, summary) = thread.store_result(outcome).await?;
        let (finished, _) = self.turn.edit(|state| {
            self.close_stale_ask(state);
            state.log.write(Write::CallEnded { call_id: self.part.id.clone(), state: end });
            let finish = |call: &mut ToolPart| {
                (call.state, call.ended_at, call.result) = (end, Some(now()), Some(summary));
                call.clone()
            };
            state.edit_call(self.id(), finish).ok_or(ThreadError::NotFound("call in this turn"))
        })?;
        Ok(thread.services.tools.for_model(&finished, result))
    }

    /// An ask from before a restart loses its meaning if the tool or the policy has changed since.
    fn close_stale_ask(&self, state: &mut State) {
        let is_mine =
            |ask: &Ask| matches!(&ask.question, Question::Approval(approval) if approval.call_id == self.id());
        state.close_asks(is_mine, &Settlement::unanswered(AskOutcome::Unavailable));
    }
}

impl Turn {
    /// Runs the calls at the same time, and returns their results in order. After an error, return it from `run`.
    pub async fn call_tools(&self, requests: Vec<ToolRequest>) -> std::result::Result<Vec<ToolResult>, Problem> {
        let work = async {
            let calls = try_join_all(requests.into_iter().map(|request| self.prepare(request))).await?;
            // All become pending together, so that a restart finds the whole step or none of it.
            self.edit(|state| {
                for (call, _) in calls.iter().filter(|(_, refusal)| refusal.is_none()) {
                    let streaming = state.edit_call(call.id(), |part| std::mem::replace(part, call.part.clone()).state);
                    if streaming != Some(CallState::Streaming) {
                        return Err(ThreadError::Invalid(format!("The agent did not start the call {}.", call.id())));
                    }
                }
                Ok(())
            })?;
            let runs = calls.into_iter().map(|(call, refusal)| async {
                match refusal {
                    Some(why) => {
                        call.finish(CallOutcome { state: CallState::Failed, result: ToolResult::error(why) }).await
                    }
                    None => call.run().await,
                }
            });
            try_join_all(runs).await
        };
        match self.unwatched(work).await {
            // The turn was told to stop, and that reason is the one to report.
            Err(ThreadError::Closed) => Err(self.stop_problem()),
            results => Ok(results?),
        }
    }

    pub(crate) async fn finish_pending_calls(&self) -> Result<()> {
        let (parts, _) = self.edit(|state| {
            let calls = state.log.thread.open_message().into_iter().flat_map(|message| message.tools());
            Ok(calls.filter(|call| !call.state.is_final()).cloned().collect::<Vec<_>>())
        })?;
        let runs = parts.into_iter().map(|part| async {
            let arguments = self.thread().load_arguments(&part.arguments).await?;
            Call { turn: self.clone(), part, arguments }.run().await
        });
        self.unwatched(try_join_all(runs)).await.map(drop)
    }

    /// The call, and why it must not run if its arguments are unusable.
    async fn prepare(&self, request: ToolRequest) -> Result<(Call, Option<String>)> {
        let mut part = new_part(request.call_id, &request.name, CallState::Pending);
        let limit = self.limits().json_depth;
        let (arguments, refusal) = match request.arguments {
            Ok(arguments) if arguments.values().any(|value| json_depth(value) >= limit) => (
                JsonObject::new(),
                Some(format!("Not run: arguments can nest at most {limit} levels (limits.json_depth).")),
            ),
            Ok(arguments) => (self.thread().describe_call(&mut part, arguments).await?, None),
            Err(why) => (JsonObject::new(), Some(why)),
        };
        Ok((Call { turn: self.clone(), part, arguments }, refusal))
    }

    fn stop_problem(&self) -> Problem {
        futures::FutureExt::now_or_never(self.halted())
            .and_then(|stop| stop.error)
            .unwrap_or_else(|| ThreadError::Closed.into())
    }
}

impl LiveThread {
    pub fn scope(&self) -> Scope {
        Scope { owner: self.owner.clone(), thread_id: Some(self.id.clone()) }
    }

    /// Fills in the part with the real tool and its arguments, and returns those arguments whole.
    pub(crate) async fn describe_call(&self, part: &mut ToolPart, arguments: JsonObject) -> Result<JsonObject> {
        let resolved = self.services.tools.resolve(&self.scope(), &part.name, arguments).await;
        part.arguments = self.store_arguments(&resolved.arguments, &resolved.by_handle).await?;
        (part.name, part.tool, part.via) = (resolved.name, resolved.tool, resolved.via);
        Ok(resolved.arguments)
    }
}

impl State {
    pub(crate) fn push_part(&mut self, part: Part) {
        let Some(message) = self.log.thread.open_message() else { return };
        self.log.append(Change::PartSet { message_id: message.id.clone(), index: message.parts.len(), part });
    }

    /// Returns `None` if the open message has no such call.
    pub(crate) fn edit_call<T>(&mut self, call_id: &str, change: impl FnOnce(&mut ToolPart) -> T) -> Option<T> {
        let message = self.log.thread.open_message()?;
        let (index, mut call) = message.parts.iter().enumerate().rev().find_map(|(index, part)| match part {
            Part::Tool(call) if call.id == call_id => Some((index, call.clone())),
            _ => None,
        })?;
        let value = change(&mut call);
        self.log.append(Change::PartSet { message_id: message.id.clone(), index, part: Part::Tool(call) });
        Some(value)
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
        arguments: Arguments::default(),
        started_at: None,
        ended_at: None,
        result: None,
        view: None,
    }
}
