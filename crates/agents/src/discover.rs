//! Agents that need no configuration: the usual key variables, and a local Ollama.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use sidelight_protocol::{AgentOrigin, JsonObject};
use url::Url;

use crate::settings::Settings;
use crate::vendor::Vendor;

/// Start-up waits for this at most, and only if something holds the connection open.
const OLLAMA_TIMEOUT: Duration = Duration::from_millis(1500);
const OLLAMA_PORT: u16 = 11434;

/// Each vendor's variables for `api_key`, `base_url` and `model`. The first that is set counts.
const VARIABLES: [(Vendor, [&[&str]; 3]); 3] = [
    (Vendor::Anthropic, [&["ANTHROPIC_API_KEY"], &["ANTHROPIC_BASE_URL"], &["ANTHROPIC_MODEL"]]),
    (Vendor::OpenAi, [&["OPENAI_API_KEY"], &["OPENAI_BASE_URL", "OPENAI_API_BASE"], &["OPENAI_MODEL"]]),
    (
        Vendor::Gemini,
        [&["GEMINI_API_KEY", "GOOGLE_API_KEY"], &["GOOGLE_GEMINI_BASE_URL", "GEMINI_BASE_URL"], &["GEMINI_MODEL"]],
    ),
];

/// What to give to [`Registry::add`](crate::Registry::add).
#[derive(Clone, PartialEq)]
pub struct Found {
    pub id: String,
    pub kind: String,
    pub settings: JsonObject,
}

/// Leaves out the settings, which hold a key.
impl std::fmt::Debug for Found {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Found").field("id", &self.id).field("kind", &self.kind).finish_non_exhaustive()
    }
}

/// Only Ollama is asked anything.
pub async fn discover(env: &HashMap<String, String>) -> Vec<Found> {
    let variable = |name: &str| env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty());
    let mut found = Vec::new();
    for (vendor, names) in VARIABLES {
        let values = names.map(|names| names.iter().find_map(|name| variable(name)));
        let pairs = ["api_key", "base_url", "model"].into_iter().zip(values);
        let settings: JsonObject = pairs.filter_map(|(key, value)| Some((key.to_owned(), value?.into()))).collect();
        if settings.contains_key("api_key") {
            found.push(Found { id: vendor.kind().into(), kind: vendor.kind().into(), settings });
        }
    }
    found.extend(ollama_agents(variable("OLLAMA_HOST").unwrap_or_default()).await.unwrap_or_default());
    found
}

async fn ollama_agents(host: &str) -> Option<Vec<Found>> {
    let address = JsonObject::from_iter([("base_url".to_owned(), ollama_url(host)?.into())]);
    let endpoint = Settings(&address).endpoint(Vendor::Ollama, AgentOrigin::Found).ok()?;
    let models = tokio::time::timeout(OLLAMA_TIMEOUT, endpoint.list_models()).await.ok()?.ok()?;
    let agent = |model: String| {
        let name = model.trim_end_matches(":latest").to_owned();
        let id = format!("ollama:{name}");
        let mut settings = address.clone();
        settings.extend([("name".to_owned(), name.into()), ("model".to_owned(), model.into())]);
        Found { id, kind: Vendor::Ollama.kind().into(), settings }
    };
    Some(models.into_iter().map(agent).collect())
}

/// Reads `OLLAMA_HOST` as Ollama does. It is also the address that Ollama listens on, so it is often `0.0.0.0`.
fn ollama_url(host: &str) -> Option<String> {
    let host = host.trim_matches(['"', '\'']).trim();
    let mut url = if host.contains("://") {
        Url::parse(host).ok()?
    } else {
        let (authority, path) = host.split_once('/').unwrap_or((host, ""));
        let (name, port) = match authority.rsplit_once(':') {
            _ if authority.parse::<Ipv6Addr>().is_ok() => (format!("[{authority}]"), OLLAMA_PORT),
            Some((name, port)) if !authority.ends_with(']') => (name.to_owned(), port.parse().ok()?),
            _ => (authority.to_owned(), OLLAMA_PORT),
        };
        let name = if name.is_empty() { "127.0.0.1" } else { &name };
        Url::parse(&format!("http://{name}:{port}/{path}")).ok()?
    };
    match url.host_str()? {
        "0.0.0.0" => url.set_ip_host(IpAddr::from([127, 0, 0, 1])).ok()?,
        "[::]" => url.set_ip_host(Ipv6Addr::LOCALHOST.into()).ok()?,
        _ => {}
    }
    Some(url.as_str().trim_end_matches('/').to_owned())
}

#[cfg(test)]
mod tests {
    use super::ollama_url;

    #[test]
    fn ollama_host_is_read_as_people_write_it() {
        for (written, expected) in [
            ("", "http://127.0.0.1:11434"),
            ("0.0.0.0", "http://127.0.0.1:11434"),
            ("\"0.0.0.0:9000\"", "http://127.0.0.1:9000"),
            (":9000", "http://127.0.0.1:9000"),
            ("gpu-box", "http://gpu-box:11434"),
            ("gpu-box:80/ollama/", "http://gpu-box/ollama"),
            ("::", "http://[::1]:11434"),
            ("[fd00::7]", "http://[fd00::7]:11434"),
            ("[::]:9000", "http://[::1]:9000"),
            ("http://0.0.0.0:11434/", "http://127.0.0.1:11434"),
            ("https://ollama.example.com", "https://ollama.example.com"),
        ] {
            assert_eq!(ollama_url(written).as_deref(), Some(expected), "{written}");
        }
        assert_eq!(ollama_url("gpu-box:port"), None);
    }
}
