//! The built-in agent: a loop over a model API, whose tools are the host's.

mod conversation;
mod prompt;
mod retry;
mod title;
mod window;

use std::sync::Arc;

use async_trait::async_trait;
use sidelight_protocol::{AgentOrigin, JsonObject, Problem};
use sidelight_threads::{Agent, Turn};

use crate::api::Model;
use crate::settings::{self, Settings};
use crate::vendor::Vendor;
use crate::{AgentFactory, SettingError};
use conversation::Conversation;

pub struct BuiltinFactory(pub Vendor);

impl AgentFactory for BuiltinFactory {
    fn kind(&self) -> &str {
        self.0.kind()
    }

    fn keys(&self) -> &[&str] {
        settings::KEYS
    }

    fn build(&self, _id: &str, settings: &JsonObject, origin: AgentOrigin) -> Result<Arc<dyn Agent>, SettingError> {
        let settings = Settings(settings);
        let model = Model::new(settings.endpoint(self.0, origin)?, settings.model_options(self.0)?);
        Ok(Arc::new(Builtin {
            name: settings.text("name")?.unwrap_or(&model.options().model).to_owned(),
            instructions: settings.text("instructions")?.map(str::to_owned),
            uses_tools: settings.uses_tools()?,
            max_retries: settings.max_retries()?,
            model,
        }))
    }
}

struct Builtin {
    name: String,
    model: Model,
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
        Conversation::load(self, turn).await?.run().await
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
