//! The built-in agent: a loop over a model API, whose tools are the host's.

mod choice;
mod conversation;
mod prompt;
mod retry;
mod summary;
mod title;
mod window;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;
use sidelight_protocol::{AgentControls, AgentOrigin, JsonObject, OptionChange, Problem};
use sidelight_threads::{Agent, AgentThread, Turn};

use crate::api::Model;
use crate::settings::{self, Settings};
use crate::vendor::Vendor;
use crate::{AgentFactory, SettingError};
use choice::Choice;
pub use choice::Offer;
use conversation::Conversation;

pub struct BuiltinFactory(pub Vendor);

impl AgentFactory for BuiltinFactory {
    fn kind(&self) -> &str {
        self.0.kind()
    }

    fn keys(&self) -> &[&str] {
        settings::KEYS
    }

    fn build(&self, id: &str, settings: &JsonObject, origin: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        let settings = Settings(settings);
        let model = Model::new(settings.endpoint(self.0, origin)?, settings.model_options(self.0)?);
        let usual_name = if settings.0.contains_key("models") { id } else { &model.options().model };
        Ok(Arc::new(Builtin {
            name: settings.text("name")?.unwrap_or(usual_name).to_owned(),
            instructions: settings.text("instructions")?.map(str::to_owned),
            uses_tools: settings.uses_tools()?,
            max_retries: settings.max_retries()?,
            choice: Choice::new(settings.offer(self.0, origin)?),
            model,
        }))
    }
}

struct Builtin {
    name: String,
    model: Model,
    choice: Choice,
    instructions: Option<String>,
    uses_tools: bool,
    max_retries: u32,
}

#[async_trait]
impl Agent for Builtin {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn model(&self) -> Option<String> {
        Some(self.model.options().model.clone())
    }

    async fn run(&self, turn: Turn) -> Result<(), Problem> {
        let chosen = self.choice.of(&turn.agent_thread()).await?.inspect(|model| turn.report_model(model));
        let chosen = chosen.map(|model| self.model.sibling(model));
        Conversation::load(self, chosen.as_ref().unwrap_or(&self.model), turn).await?.run().await
    }

    fn memory_for_fork(&self, choice: Value) -> Option<Value> {
        Some(choice)
    }

    async fn controls(&self, thread: AgentThread, _start: bool) -> Result<AgentControls, Problem> {
        let mut controls = AgentControls::default();
        controls.options.extend(self.choice.option(&self.model, &thread).await?);
        Ok(controls)
    }

    async fn set_option(&self, thread: AgentThread, change: OptionChange) -> Result<(), Problem> {
        self.choice.keep(&thread, change.value).await
    }

    fn resumes(&self) -> bool {
        true
    }

    fn reserves(&self) -> bool {
        true
    }

    async fn suggest_title(&self, first_message: &str) -> Option<String> {
        title::suggest(&self.model, first_message).await
    }
}
