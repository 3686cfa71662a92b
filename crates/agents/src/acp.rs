//! Coding agents that speak the Agent Client Protocol, version 1. Each thread gets a process of its own.

mod catch_up;
mod found;
mod identity;
mod known;
mod link;
mod listener;
mod opening;
mod prompting;
mod requests;
mod rows;
mod session;
mod settings;
mod sign_in;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use async_trait::async_trait;
use serde_json::{Value, json};
use sidelight_gateway::Lender;
use sidelight_protocol::{AgentControls, AgentOrigin, Command, JsonObject, OptionChange, Problem};
use sidelight_threads::{Agent, AgentThread, Press, Pressed, Turn};

pub use self::found::find_coding_agents;
use self::{known::Memory, session::Sessions, settings::AcpSettings};
use crate::{AgentFactory, SettingError};

pub const ACP_KIND: &str = "acp";

/// The subcommand that serves `/mcp` on standard input and output, and the variables that it reads.
pub const BRIDGE_COMMAND: &str = "mcp-bridge";
pub const BRIDGE_URL: &str = "SIDELIGHT_MCP_URL";
pub const BRIDGE_TOKEN: &str = "SIDELIGHT_MCP_TOKEN";

#[derive(Clone, Default)]
pub struct AcpFactory {
    /// The server's variables. A process gets only those that programs need to run.
    pub environment: Arc<HashMap<String, String>>,
    pub lender: Arc<Lender>,
}

impl AgentFactory for AcpFactory {
    fn kind(&self) -> &str {
        ACP_KIND
    }

    fn keys(&self) -> &[&str] {
        settings::KEYS
    }

    fn build(&self, id: &str, settings: &JsonObject, origin: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        if origin == AgentOrigin::Added {
            return Err(SettingError::at("command", "can come only from the configuration file"));
        }
        Ok(Arc::new(Acp(Sessions::new(AcpSettings::read(id, settings, &self.environment)?, self.clone()))))
    }
}

struct Acp(Arc<Sessions>);

#[async_trait]
impl Agent for Acp {
    fn name(&self) -> String {
        self.0.settings.name.clone()
    }

    fn owner_only(&self) -> bool {
        self.0.settings.owner_only
    }

    fn folders(&self) -> Vec<PathBuf> {
        self.0.settings.folders.clone()
    }

    async fn run(&self, turn: Turn) -> Result<(), Problem> {
        let mut session = self.0.acquire(turn.agent_thread())?;
        if session.prompting.try_lock().is_err() {
            // It is still at a prompt that was stopped, and may be ended for that.
            drop(session.prompting.lock().await);
            session = self.0.acquire(turn.agent_thread())?;
        }
        session.answer(turn).await
    }

    async fn commands(&self, thread: AgentThread) -> Result<Vec<Command>, Problem> {
        if !self.0.is_running(&thread)
            && let Some(commands) = Memory::recall(&thread).await?.known.commands
        {
            return Ok(commands);
        }
        self.0.acquire(thread)?.commands().await
    }

    async fn controls(&self, thread: AgentThread, start: bool) -> Result<AgentControls, Problem> {
        if start {
            let session = self.0.acquire(thread)?;
            return session.open().await.map(|_| session.known.borrow().controls.clone());
        }
        match self.0.open_controls(&thread) {
            Some(controls) => Ok(controls),
            None => Ok(Memory::recall(&thread).await?.known.controls),
        }
    }

    async fn set_option(&self, thread: AgentThread, change: OptionChange) -> Result<(), Problem> {
        let session = self.0.acquire(thread)?;
        session.set_option(&session.open().await?, &change).await?;
        session.save(|_| ()).await
    }

    async fn press(&self, thread: AgentThread, press: Press) -> Result<Pressed, Problem> {
        let session = self.0.acquire(thread)?;
        match press.action.as_str() {
            sign_in::ACTION => session.sign_in(press).await.map(|()| Pressed::Handled),
            _ => session.press(press).await,
        }
    }

    /// Its mode and model, but not its session.
    fn memory_for_fork(&self, mut memory: Value) -> Option<Value> {
        let mut known = memory.get_mut("known")?.take();
        known.get_mut("controls")?.as_object_mut()?.remove("context");
        Some(json!({"known": known}))
    }

    async fn stopped(&self) {
        self.0.all_ended().await;
    }
}
