//! A service's chat models.

use std::cmp::Reverse;

use reqwest::header::HeaderMap;
use reqwest::{Method, Request};
use serde_json::Value;

use super::{Endpoint, Failure};
use crate::vendor::Vendor;

const LIST_BYTES: usize = 16 * 1024 * 1024;

/// OpenAI's and Gemini's lists do not say what a model is for, but its name does.
const NOT_FOR_CHAT: &str =
    "audio babbage dall-e davinci image instruct moderation realtime sora transcribe tts whisper";

impl Endpoint {
    /// The suggested model comes first.
    pub async fn list_models(&self) -> Result<Vec<String>, Failure> {
        let (route, list_key) = match self.vendor {
            Vendor::Anthropic => ("/v1/models?limit=1000", "data"),
            Vendor::OpenAi | Vendor::Compatible => ("/models", "data"),
            Vendor::Gemini => ("/v1beta/models?pageSize=1000", "models"),
            Vendor::Ollama => ("/api/tags", "models"),
        };
        let url = format!("{}{route}", self.base_url()).parse().map_err(|_| Failure::no_api(self))?;
        let response = self.send(Request::new(Method::GET, url)).await?;
        let body = sidelight_outbound::read_up_to(response, LIST_BYTES).await;
        let body = body.map_err(|error| Failure::unreachable(self, &error))?;
        let body: Value = serde_json::from_slice(&body).map_err(|_| Failure::no_api(self))?;
        match body.get(list_key).unwrap_or(&body) {
            Value::Array(entries) => Ok(chat_models(self.vendor, entries)),
            Value::Null => Ok(Vec::new()),
            other if other.get("error").is_some() => {
                Err(Failure::reported(self, None, &HeaderMap::new(), &other.to_string()))
            }
            _ => Err(Failure::no_api(self)),
        }
    }
}

fn chat_models(vendor: Vendor, entries: &[Value]) -> Vec<String> {
    let named = entries.iter().filter_map(|entry| match vendor {
        Vendor::Gemini => Some((entry["name"].as_str()?.trim_start_matches("models/"), entry)),
        Vendor::Ollama => Some((entry["name"].as_str()?, entry)),
        _ => Some((entry["id"].as_str()?, entry)),
    });
    let mut models: Vec<_> = named.filter(|(name, entry)| is_for_chat(vendor, name, entry)).collect();
    // Ollama also lists models that run in its cloud, and nobody should get one of those by default.
    models.sort_by_key(|(name, entry)| {
        let created = entry["created"].as_u64().filter(|_| vendor == Vendor::OpenAi);
        (Some(*name) != vendor.default_model(), entry["remote_host"].is_string(), Reverse(created))
    });
    models.into_iter().map(|(name, _)| name.to_owned()).collect()
}

fn is_for_chat(vendor: Vendor, name: &str, entry: &Value) -> bool {
    let may = |list: &str, ability: &str| entry[list].as_array().is_none_or(|list| list.contains(&ability.into()));
    let name = name.to_lowercase();
    let has_other_use =
        matches!(vendor, Vendor::OpenAi | Vendor::Gemini) && NOT_FOR_CHAT.split(' ').any(|word| name.contains(word));
    let is_encoder = entry["details"]["family"].as_str().is_some_and(|family| family.contains("bert"));
    !(name.contains("embed") || has_other_use || is_encoder)
        && may("supportedGenerationMethods", "generateContent")
        && may("capabilities", "completion")
}
