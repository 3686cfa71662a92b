//! The models among which a thread can choose, at one agent's service.

use std::time::Duration;

use serde_json::json;
use sidelight_protocol::{AgentOption, OptionChoice, OptionValue, Problem};
use sidelight_threads::AgentThread;
use tokio::{sync::OnceCell, time::timeout};

use crate::api::Model;

const LISTING_PATIENCE: Duration = Duration::from_secs(5);

pub enum Offer {
    Named(Vec<String>),
    /// All that the service lists.
    All,
    /// As `All`, since it is the owner's key. Others get the one model.
    AllForOwner,
}

pub struct Choice {
    offer: Offer,
    listed: OnceCell<Vec<String>>,
}

impl Choice {
    pub fn new(offer: Offer) -> Self {
        Self { offer, listed: OnceCell::new() }
    }

    /// `None` for the agent's own model, which is also what a choice that is no longer offered falls back to.
    pub async fn of(&self, thread: &AgentThread) -> Result<Option<String>, Problem> {
        let named = match &self.offer {
            Offer::Named(names) if names.is_empty() => return Ok(None),
            Offer::AllForOwner if !thread.is_owners() => return Ok(None),
            Offer::Named(names) => Some(names),
            _ => None,
        };
        let chosen = thread.recall().await?.and_then(|memory| Some(memory["model"].as_str()?.to_owned()));
        Ok(chosen.filter(|chosen| named.is_none_or(|names| names.contains(chosen))))
    }

    pub async fn keep(&self, thread: &AgentThread, model: OptionValue) -> Result<(), Problem> {
        thread.remember(json!({"model": model})).await
    }

    /// `None` if there is nothing to choose from.
    pub async fn option(&self, usual: &Model, thread: &AgentThread) -> Result<Option<AgentOption>, Problem> {
        let others = match &self.offer {
            Offer::Named(names) => names.clone(),
            Offer::AllForOwner if !thread.is_owners() => Vec::new(),
            _ => {
                let listed = timeout(LISTING_PATIENCE, self.listed.get_or_try_init(|| usual.siblings())).await;
                listed.ok().and_then(Result::ok).cloned().unwrap_or_default()
            }
        };
        let (usual, chosen) = (usual.options().model.clone(), self.of(thread).await?);
        let mut choices = Vec::<OptionChoice>::new();
        for name in [usual.clone()].into_iter().chain(others).chain(chosen.clone()) {
            if choices.iter().all(|choice| choice.value != name) {
                choices.push(OptionChoice { value: name.clone(), name, description: None });
            }
        }
        Ok((choices.len() > 1).then(|| AgentOption {
            id: "model".into(),
            name: "Model".into(),
            description: None,
            category: Some("model".into()),
            value: OptionValue::Choice(chosen.unwrap_or(usual)),
            choices,
        }))
    }
}
