//! What the set-up page asks of a model service.

use std::time::Duration;

use sidelight_protocol::{AgentOrigin, JsonObject, NewAgent, Problem};

use crate::SettingError;
use crate::api::{Failure, Model};
use crate::settings::Settings;
use crate::vendor::Vendor;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);
/// Long enough for a local server to load the model.
const TRY_TIMEOUT: Duration = Duration::from_secs(90);
/// The least that OpenAI accepts.
const TRY_TOKENS: u32 = 16;

/// The service's chat models, the suggested one first.
pub async fn list_models(new: &NewAgent) -> Result<Vec<String>, Problem> {
    let (vendor, settings) = read(new)?;
    let endpoint = Settings(&settings).endpoint(vendor, AgentOrigin::Added).map_err(invalid)?;
    within(LIST_TIMEOUT, endpoint.list_models()).await
}

/// Asks the model for a few tokens, and returns the settings to store.
pub async fn try_agent(new: &NewAgent) -> Result<JsonObject, Problem> {
    let (vendor, mut settings) = read(new)?;
    let endpoint = Settings(&settings).endpoint(vendor, AgentOrigin::Added).map_err(invalid)?;
    let options = Settings(&settings).model_options(vendor).map_err(invalid)?;
    // The default model changes between versions, and an added agent must not.
    settings.insert("model".into(), options.model.as_str().into());
    if let Some(base_url) = settings.get_mut("base_url") {
        *base_url = endpoint.base_url().into();
    }
    within(TRY_TIMEOUT, Model::new(endpoint, options).first_line("Say OK.", TRY_TOKENS)).await?;
    Ok(settings)
}

fn read(new: &NewAgent) -> Result<(Vendor, JsonObject), Problem> {
    let vendor = Vendor::ALL.into_iter().find(|vendor| vendor.kind() == new.kind).ok_or_else(|| {
        Problem::new("invalid_setting", format!("`kind` must be one of {}.", Vendor::ALL.map(Vendor::kind).join(", ")))
    })?;
    let fields = [("model", &new.model), ("base_url", &new.base_url), ("api_key", &new.api_key)];
    let filled = fields.into_iter().filter_map(|(key, value)| {
        Some((key.to_owned(), value.as_deref().map(str::trim).filter(|text| !text.is_empty())?.into()))
    });
    Ok((vendor, filled.collect()))
}

fn invalid(error: SettingError) -> Problem {
    Problem::new("invalid_setting", error.message)
}

async fn within<T>(limit: Duration, request: impl Future<Output = Result<T, Failure>>) -> Result<T, Problem> {
    let too_slow = |_| {
        let message = format!("The server did not answer within {} seconds. Try again.", limit.as_secs());
        Problem::new("model_unreachable", message)
    };
    Ok(tokio::time::timeout(limit, request).await.map_err(too_slow)??)
}
