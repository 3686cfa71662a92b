//! Where a service is, and the credentials for it. rig never sees them: it would put Gemini's key in the URL.

use reqwest::header::{HeaderMap, HeaderValue};
use reqwest::{Request, Response};
use sidelight_outbound::Reach;

use super::Failure;
use crate::vendor::Vendor;

const ERROR_BODY_BYTES: usize = 64 * 1024;
/// Shorter values are placeholders such as `x` or `none`, and hiding them would garble messages.
const SHORTEST_SECRET: usize = 6;

pub struct Endpoint {
    pub(super) vendor: Vendor,
    base_url: String,
    headers: HeaderMap,
    secrets: Vec<String>,
    reach: Reach,
}

impl Endpoint {
    /// None if the key cannot be sent in a header.
    pub fn new(
        vendor: Vendor,
        base_url: String,
        api_key: Option<&str>,
        mut headers: HeaderMap,
        reach: Reach,
    ) -> Option<Self> {
        let secrets = headers.values().filter_map(|value| value.to_str().ok()).chain(api_key);
        let secrets = secrets.map(|secret| secret.trim_start_matches("Bearer ").to_owned()).collect();
        if let Some(key) = api_key {
            let (name, value) = match vendor {
                Vendor::Anthropic => ("x-api-key", key.to_owned()),
                Vendor::Gemini => ("x-goog-api-key", key.to_owned()),
                _ => ("authorization", format!("Bearer {}", key.trim_start_matches("Bearer "))),
            };
            headers.entry(name).or_insert(HeaderValue::try_from(value).ok().filter(|_| key.is_ascii())?);
        }
        headers.values_mut().for_each(|value| value.set_sensitive(true));
        if vendor == Vendor::Anthropic {
            headers.entry("anthropic-version").or_insert(HeaderValue::from_static("2023-06-01"));
        }
        Some(Self { vendor, base_url, headers, secrets, reach })
    }

    pub fn base_url(&self) -> &str {
        &self.base_url
    }

    pub(super) fn has_credentials(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Some servers quote the key that they refuse.
    pub(super) fn hide_secrets(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
    }

    /// Any status but a success is a failure.
    pub(super) async fn send(&self, mut request: Request) -> Result<Response, Failure> {
        request.headers_mut().extend(self.headers.clone());
        let response = sidelight_outbound::send(self.reach, request).await;
        let response = response.map_err(|error| Failure::unreachable(self, &error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = sidelight_outbound::read_up_to(response, ERROR_BODY_BYTES).await.unwrap_or_default();
        Err(Failure::reported(self, Some(status), &headers, &String::from_utf8_lossy(&body)))
    }
}
