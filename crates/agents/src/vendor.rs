//! The five built-in kinds, and where each one's service is.

use url::{Host, Url};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Anthropic,
    OpenAi,
    Gemini,
    Ollama,
    Compatible,
}

/// Where an agent of this kind goes if it has no `base_url`.
pub fn usual_address(kind: &str) -> Option<&'static str> {
    Vendor::ALL.into_iter().find(|vendor| vendor.kind() == kind)?.default_base_url()
}

impl Vendor {
    pub const ALL: [Self; 5] = [Self::Anthropic, Self::OpenAi, Self::Gemini, Self::Ollama, Self::Compatible];

    pub fn kind(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
            Self::Compatible => "openai-compatible",
        }
    }

    pub fn default_base_url(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::OpenAi => Some("https://api.openai.com/v1"),
            Self::Gemini => Some("https://generativelanguage.googleapis.com"),
            Self::Ollama => Some("http://127.0.0.1:11434"),
            Self::Compatible => None,
        }
    }

    pub fn default_model(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("claude-sonnet-5-5"),
            Self::OpenAi => Some("gpt-6.1-sol"),
            Self::Gemini => Some("gemini-3.8-flash"),
            Self::Ollama | Self::Compatible => None,
        }
    }

    /// Whether the default address needs a key.
    pub fn is_hosted(self) -> bool {
        matches!(self, Self::Anthropic | Self::OpenAi | Self::Gemini)
    }

    /// A base URL from what people paste: with no scheme, a trailing slash, or the whole route.
    pub fn base_url(self, text: &str) -> Result<String, &'static str> {
        let text = text.trim();
        let has_scheme = text.contains("://");
        let parse = |text: &str| Url::parse(text).map_err(|_| "must be a URL, such as http://127.0.0.1:8080/v1");
        let mut url = if has_scheme { parse(text)? } else { parse(&format!("http://{text}"))? };
        if !has_scheme && !is_usually_plain_http(&url) {
            url = parse(&format!("https://{text}"))?;
        }
        if !matches!(url.scheme(), "http" | "https") {
            return Err("must begin with http:// or https://");
        }
        // Messages quote the URL, so it may have no place for a secret.
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err("must have no user name, password, query or fragment; a key goes in `api_key`");
        }
        let added_by_requests: &[&str] = match self {
            Self::Anthropic => &["/v1/messages", "/v1"],
            Self::OpenAi | Self::Compatible => &["/chat/completions", "/responses"],
            Self::Gemini => &["/v1beta/models", "/v1beta"],
            Self::Ollama => &["/api/chat", "/api", "/v1"],
        };
        let path = url.path().trim_end_matches('/');
        let path = added_by_requests.iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(path);
        Ok(url.origin().ascii_serialization() + path)
    }
}

fn is_usually_plain_http(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => !name.contains('.') || url.port().is_some_and(|port| port != 443),
        _ => url.port() != Some(443),
    }
}

#[cfg(test)]
mod tests {
    use super::Vendor::*;

    #[test]
    fn pasted_addresses_become_base_urls() {
        for (vendor, pasted, expected) in [
            (Compatible, " http://localhost:8080/v1/ \n", "http://localhost:8080/v1"),
            (Compatible, "localhost:1234/v1", "http://localhost:1234/v1"),
            (Compatible, "192.168.1.5:8000/v1/chat/completions", "http://192.168.1.5:8000/v1"),
            (Compatible, "Models.Example.com/api/v1", "https://models.example.com/api/v1"),
            (Anthropic, "https://proxy.example.com/v1/", "https://proxy.example.com"),
            (Gemini, "https://proxy.example.com/v1beta", "https://proxy.example.com"),
            (Ollama, "http://[::1]:11434/api", "http://[::1]:11434"),
            (Ollama, "http://api", "http://api"),
        ] {
            assert_eq!(vendor.base_url(pasted).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn other_schemes_and_places_for_secrets_are_refused() {
        for pasted in ["ftp://example.com", "http://", "https://me:pw@example.com", "https://example.com?key=x", "a b"]
        {
            assert!(Compatible.base_url(pasted).is_err(), "{pasted}");
        }
    }
}
