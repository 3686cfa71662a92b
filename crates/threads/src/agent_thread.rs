//! What an agent holds of a thread between turns, and what a person can ask of the agent then.

use std::{path::PathBuf, sync::Arc, time::Duration};

use serde_json::Value;
use sidelight_protocol::{AgentControls, Command, Limits, OptionChange, Problem, Question, Seq};
use sidelight_store::{Write, patiently};

use crate::{
    Agent, DialogReply, DialogRequest, Guest, ListChange, LiveThread, Post, Result, Settlement, ThreadError,
    admit_folder, asks::Terms,
};

/// Long enough for a coding agent to start on a busy machine.
const ANSWER_DEADLINE: Duration = Duration::from_secs(60);

/// It keeps the thread in memory, so let go of it when [`Self::closed`] returns or nothing is left to do.
#[derive(Clone)]
pub struct AgentThread {
    pub(crate) thread: Arc<LiveThread>,
    agent_id: String,
}

impl AgentThread {
    pub(crate) fn new(thread: &Arc<LiveThread>, agent_id: &str) -> Self {
        Self { thread: thread.clone(), agent_id: agent_id.to_owned() }
    }

    pub fn id(&self) -> &str {
        &self.thread.id
    }

    pub fn limits(&self) -> &Limits {
        &self.thread.services.options.limits
    }

    /// Whether it belongs to the person who runs the server.
    pub fn is_owners(&self) -> bool {
        self.thread.owner == crate::OWNER
    }

    /// It changes with each edit or retry. An agent that keeps its own copy of the thread must then start afresh.
    pub fn rewound_at(&self) -> Option<Seq> {
        self.thread.state.lock().log.thread.rewound_at
    }

    /// The name under which the agent's asks appear.
    pub fn requester(&self) -> String {
        self.thread.agent_name(&self.agent_id)
    }

    /// The folder that was chosen, or else the first of [`Agent::folders`]. It is checked against those each time.
    pub fn folder(&self) -> std::result::Result<PathBuf, Problem> {
        let allowed = self.thread.agent(&self.agent_id)?.folders();
        let chosen = self.thread.state.lock().log.thread.folder.clone();
        let usual = || allowed.first().map(|first| first.to_string_lossy().into_owned());
        Ok(admit_folder(&allowed, &chosen.or_else(usual).unwrap_or_default())?)
    }

    /// Shows parts, in the running turn if there is one, and returns their block's id. Models are not shown them.
    pub async fn post(&self, post: Post) -> std::result::Result<String, Problem> {
        Ok(self.thread.post(Some(&self.agent_id), post).await?)
    }

    /// The dialog stays open if this future is dropped or the server restarts. Its answer then starts a new turn.
    pub async fn ask(&self, request: DialogRequest) -> std::result::Result<DialogReply, Problem> {
        request.check().map_err(|why| ThreadError::Invalid(format!("Nothing was asked: {why}.")))?;
        let terms = Terms { standing: true, lifetime: request.lifetime(), view_id: None };
        Ok(self.wait(request.question(None, self.requester()), terms, std::future::pending()).await?.into())
    }

    /// Any other question, which must not outlast its asker: dropping the future closes it. `done` closes it as
    /// answered, for something that the person does elsewhere.
    pub async fn ask_until(
        &self,
        question: Question,
        done: impl Future<Output = ()>,
    ) -> std::result::Result<Settlement, Problem> {
        Ok(self.wait(question, Terms::default(), done).await?)
    }

    /// What was last given to [`Self::remember`].
    pub async fn recall(&self) -> std::result::Result<Option<Value>, Problem> {
        let store = &self.thread.services.store;
        Ok(patiently(|| store.agent_memory(self.id(), &self.agent_id)).await.map_err(ThreadError::from)?)
    }

    /// Keeps one value for this agent and thread. Clients never see it.
    pub async fn remember(&self, body: Value) -> std::result::Result<(), Problem> {
        let write = Write::Memory { agent: self.agent_id.clone(), body };
        Ok(self
            .thread
            .commit(|state| {
                state.log.write(write);
                Ok(())
            })
            .await?)
    }

    /// Tells clients to fetch the agent's commands and controls again.
    pub fn changed(&self) {
        self.thread.services.announce(&self.thread.owner, ListChange::AgentChanged(self.thread.id.clone()));
    }

    /// Returns when the thread is deleted or the server stops.
    pub async fn closed(&self) {
        self.thread.closed.cancelled().await;
    }

    /// The agent as a caller of the thread's tools from another process.
    pub fn as_guest(&self) -> Guest {
        Guest::agent(&self.thread, &self.agent_id)
    }

    async fn wait(&self, question: Question, terms: Terms, done: impl Future<Output = ()>) -> Result<Settlement> {
        let turn = self.thread.state.lock().turn.clone();
        let _pause =
            turn.as_ref().filter(|turn| turn.agent_id() == Some(&self.agent_id)).map(|turn| turn.pause_watchdog());
        let (asking, _) = self.thread.edit(|state| {
            // An ask that opens as the turn is being stopped would be closed with the wrong outcome, or not at all.
            if state.turn.as_ref().is_some_and(|turn| turn.is_halted()) {
                return Err(ThreadError::Closed);
            }
            self.thread.open_ask(state, question, terms)
        })?;
        asking.settled(done).await
    }
}

impl LiveThread {
    pub async fn agent_commands(self: &Arc<Self>) -> Result<Vec<Command>> {
        let Some((agent, thread)) = self.current_agent()? else { return Ok(Vec::new()) };
        in_time(agent.commands(thread)).await
    }

    pub async fn agent_controls(self: &Arc<Self>, start: bool) -> Result<AgentControls> {
        let Some((agent, thread)) = self.current_agent()? else { return Ok(AgentControls::default()) };
        in_time(agent.controls(thread, start)).await
    }

    pub async fn set_agent_option(self: &Arc<Self>, change: OptionChange) -> Result<()> {
        let controls = self.agent_controls(true).await?;
        let option = controls.options.iter().find(|option| option.id == change.id);
        let (option, (agent, thread)) = option.zip(self.current_agent()?).ok_or(ThreadError::NotFound("option"))?;
        if !option.accepts(&change.value) {
            return Err(ThreadError::Invalid(format!("That is not a value of {}.", option.name)));
        }
        in_time(agent.set_option(thread.clone(), change)).await.map(|()| thread.changed())
    }

    fn current_agent(self: &Arc<Self>) -> Result<Option<(Arc<dyn Agent>, AgentThread)>> {
        let id = self.state.lock().log.thread.agent.clone();
        id.map(|id| Ok((self.agent(&id)?, AgentThread::new(self, &id)))).transpose()
    }

    pub(crate) fn agent(&self, id: &str) -> Result<Arc<dyn Agent>> {
        self.services.agent(&self.owner, id)
    }

    pub(crate) fn agent_name(&self, id: &str) -> String {
        self.services.agents.get(id).map_or_else(|| id.to_owned(), |agent| agent.name())
    }
}

async fn in_time<T>(answer: impl Future<Output = std::result::Result<T, Problem>>) -> Result<T> {
    let late = format!("The agent gave no answer within {} seconds. Try again.", ANSWER_DEADLINE.as_secs());
    let answer = tokio::time::timeout(ANSWER_DEADLINE, answer).await;
    answer.unwrap_or(Err(Problem::new("agent_timed_out", late))).map_err(ThreadError::Agent)
}
