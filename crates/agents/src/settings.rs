//! The configuration keys of the built-in kinds.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use sidelight_outbound::Reach;
use sidelight_protocol::{AgentOrigin, JsonObject};

use crate::SettingError;
use crate::api::{Endpoint, ModelOptions, Reasoning};
use crate::builtin::Offer;
use crate::vendor::Vendor;

pub const KEYS: &[&str] = &[
    "name",
    "model",
    "models",
    "base_url",
    "api_key",
    "headers",
    "context_window",
    "max_output_tokens",
    "reasoning",
    "temperature",
    "extra_body",
    "instructions",
    "tools",
    "max_retries",
];

const DEFAULT_RETRIES: u32 = 4;

/// One agent's table, read key by key. No error quotes a value, since it may be a key in the wrong place.
#[derive(Clone, Copy)]
pub struct Settings<'a>(pub &'a JsonObject);

impl<'a> Settings<'a> {
    pub fn endpoint(self, vendor: Vendor, origin: AgentOrigin) -> Result<Endpoint, SettingError> {
        let base_url = self.text("base_url")?.or(vendor.default_base_url());
        let base_url =
            base_url.ok_or_else(|| missing("base_url", "the server's address, such as http://127.0.0.1:8080/v1"))?;
        let base_url = vendor.base_url(base_url).map_err(|fault| SettingError::at("base_url", fault))?;
        let api_key = self.text("api_key")?;
        if api_key.is_none() && vendor.is_hosted() && vendor.default_base_url() == Some(&base_url) {
            return Err(missing("api_key", "make one in the service's console"));
        }
        let reach = if origin == AgentOrigin::Added { Reach::OwnNetworks } else { Reach::Anywhere };
        Endpoint::new(vendor, base_url, api_key, self.headers()?, reach)
            .ok_or_else(|| SettingError::at("api_key", "has a character that no key has; copy it again"))
    }

    pub fn model_options(self, vendor: Vendor) -> Result<ModelOptions, SettingError> {
        let model = self.text("model")?.or(vendor.default_model());
        let model = model.ok_or_else(|| missing("model", "the name that the server lists it under"))?;
        let model = if vendor == Vendor::Gemini { model.trim_start_matches("models/") } else { model };
        let tokens = |value: &Value| whole_number(value).filter(|&tokens| tokens > 0);
        let temperature = |value: &Value| value.as_f64().filter(|number| (0.0..=2.0).contains(number));
        Ok(ModelOptions {
            model: model.to_owned(),
            context_window: self.read("context_window", "a number of tokens", tokens)?,
            max_output_tokens: self.read("max_output_tokens", "a number of tokens", tokens)?,
            reasoning: self.read("reasoning", Reasoning::CHOICES, Reasoning::parse)?,
            temperature: self.read("temperature", "a number from 0 to 2", temperature)?,
            extra_body: self.read("extra_body", "a table", Value::as_object)?.cloned().unwrap_or_default(),
        })
    }

    pub fn offer(self, vendor: Vendor, origin: AgentOrigin) -> Result<Offer, SettingError> {
        let names =
            |list: &Vec<Value>| list.iter().map(|name| Some(name.as_str()?.trim().to_owned())).collect::<Option<_>>();
        let offer =
            |value: &Value| if value == "all" { Some(Offer::All) } else { names(value.as_array()?).map(Offer::Named) };
        // Each of a local Ollama's models is found as an agent of its own.
        let is_open = origin == AgentOrigin::Added || (origin == AgentOrigin::Found && vendor.is_hosted());
        let usual = if is_open { Offer::AllForOwner } else { Offer::Named(Vec::new()) };
        Ok(self.read("models", "a list of names in quotes, or \"all\"", offer)?.unwrap_or(usual))
    }

    pub fn uses_tools(self) -> Result<bool, SettingError> {
        Ok(self.read("tools", "true or false", Value::as_bool)?.unwrap_or(true))
    }

    pub fn max_retries(self) -> Result<u32, SettingError> {
        let count = |value| whole_number(value).filter(|&count| count <= 20);
        Ok(self.read("max_retries", "a number from 0 to 20", count)?.unwrap_or(DEFAULT_RETRIES))
    }

    /// Trimmed. Blank text counts as absent.
    pub fn text(self, key: &str) -> Result<Option<&'a str>, SettingError> {
        Ok(self.read(key, "text in quotes", Value::as_str)?.map(str::trim).filter(|text| !text.is_empty()))
    }

    fn headers(self) -> Result<HeaderMap, SettingError> {
        let header = |(name, value): (&String, &Value)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value.as_str()?.trim()).ok()?))
        };
        let table = |value: &Value| value.as_object()?.iter().map(header).collect();
        Ok(self.read("headers", "a table of HTTP header names and their text", table)?.unwrap_or_default())
    }

    pub fn read<T>(
        self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, SettingError> {
        let Some(value) = self.0.get(key).filter(|value| !value.is_null()) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| SettingError::at(key, format_args!("must be {expected}")))
    }
}

fn whole_number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn missing(key: &str, hint: &str) -> SettingError {
    SettingError::at(key, format_args!("is needed: {hint}"))
}
