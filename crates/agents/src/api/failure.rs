//! Why a request failed: in words for a person, and as a cause that the loop can act on.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;
use sidelight_protocol::Problem;
use sidelight_threads::clip;

use super::Endpoint;
use crate::vendor::Vendor;

const QUOTED_CHARS: usize = 400;

/// No status or code says these things across services, so their wording has to.
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "maximum prompt length",
    "exceeds the maximum number of tokens",
];
const ABOUT_MEDIA: &[&str] = &["image", "images", "vision", "multimodal", "modal", "pdf", "document"];
const OUT_OF_CREDIT: &[&str] = &["insufficient_quota", "credit balance"];
const WRONG_KEY: &[&str] = &["api_key_invalid", "api key not valid", "authentication_error", "invalid_api_key"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The same request may succeed later, after the wait that the service asked for.
    Transient(Option<Duration>),
    PromptTooLong,
    ToolsUnsupported,
    Lasting,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{what}")]
pub struct Failure {
    pub cause: Cause,
    code: &'static str,
    what: String,
    advice: String,
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self::new(failure.code, format!("{} {}", failure.what, failure.advice))
    }
}

impl Failure {
    fn new(cause: Cause, code: &'static str, what: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause, code, what: what.into(), advice: advice.into() }
    }

    /// Whether a picture or a scan in the request may be what the service could not take.
    pub fn blames_media(&self) -> bool {
        let said = self.what.to_lowercase();
        let names_any = || said.split(|c: char| !c.is_alphanumeric()).any(|word| ABOUT_MEDIA.contains(&word));
        // llama.cpp says it with a 500.
        (self.cause == Cause::Lasting && names_any()) || said.contains("image input")
    }

    pub(super) fn unreachable(endpoint: &Endpoint, error: &sidelight_outbound::Error) -> Self {
        let cause = if error.is_transient() { Cause::Transient(None) } else { Cause::Lasting };
        let advice = match endpoint.vendor {
            _ if !error.is_transient() => "Check the address.",
            Vendor::Ollama => "Check the address, and that Ollama is running (`ollama serve`).",
            Vendor::Compatible => "Check the address, and that the server is running.",
            _ => "Check the address and the network.",
        };
        Self::new(cause, "model_unreachable", format!("Could not reach {}: {error}.", endpoint.base_url()), advice)
    }

    pub(super) fn no_api(endpoint: &Endpoint) -> Self {
        let url = endpoint.base_url();
        let advice = match endpoint.vendor {
            Vendor::OpenAi | Vendor::Compatible if !url.ends_with("/v1") => {
                format!("The address usually ends in /v1: try {url}/v1.")
            }
            Vendor::OpenAi => "If the server has only Chat Completions, use the kind openai-compatible.".to_owned(),
            _ => "Check the address, and which API the service speaks.".to_owned(),
        };
        Self::new(
            Cause::Lasting,
            "model_api_not_found",
            format!("No {} API answers at {url}.", endpoint.vendor.kind()),
            advice,
        )
    }

    pub(super) fn stream_stopped() -> Self {
        let what = "The model's stream stopped before the answer was complete.";
        Self::new(Cause::Transient(None), "model_stream_stopped", what, "Try again.")
    }

    pub(super) fn unreadable(endpoint: &Endpoint, detail: &str) -> Self {
        let what = sentence("The model's answer could not be used", &endpoint.hide_secrets(detail));
        Self::new(Cause::Lasting, "model_answer_unreadable", what, "Try again, or pick another agent.")
    }

    pub(super) fn unsendable(endpoint: &Endpoint, detail: &str) -> Self {
        let what = sentence("The request does not suit this model", &endpoint.hide_secrets(detail));
        Self::new(Cause::Lasting, "model_request_invalid", what, "Check the agent's settings.")
    }

    pub(super) fn declined(endpoint: &Endpoint, detail: &str) -> Self {
        let what = sentence("The service declined to answer", &endpoint.hide_secrets(detail));
        Self::new(Cause::Lasting, "model_declined", what, "Reword the message, or pick another agent.")
    }

    /// An error response, or with no status an error event in a stream.
    pub(super) fn reported(endpoint: &Endpoint, status: Option<u16>, headers: &HeaderMap, body: &str) -> Self {
        let body = endpoint.hide_secrets(body);
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let status = status.or_else(|| json["error"]["code"].as_u64()?.try_into().ok());
        let said = explanation(json, &body);
        let lowered = body.to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| lowered.contains(phrase));
        let failure = |cause, code, what: &str, advice: &str| Self::new(cause, code, sentence(what, said), advice);
        let transient = Cause::Transient(retry_after(headers, json));
        let names_a_model = said.to_lowercase().contains("model") && !said.contains("/models");

        match status {
            _ if status == Some(401) || mentions(WRONG_KEY) => match endpoint.has_credentials() {
                true => failure(Cause::Lasting, "model_key_refused", "The API key was refused", "Check the key."),
                false => {
                    failure(Cause::Lasting, "model_key_refused", "The service wants an API key", "Give this agent one.")
                }
            },
            _ if status == Some(402) || mentions(OUT_OF_CREDIT) => {
                failure(Cause::Lasting, "model_out_of_credit", "The account is out of credit", "Check its billing.")
            }
            Some(429) => failure(transient, "model_rate_limited", "The rate limit was reached", "Try again later."),
            _ if status == Some(413) || mentions(TOO_LONG) => failure(
                Cause::PromptTooLong,
                "context_window_exceeded",
                "The conversation does not fit the model's context window",
                "Send less at once, or pick a model with a larger window.",
            ),
            _ if mentions(&["does not support tools"]) => failure(
                Cause::ToolsUnsupported,
                "model_request_refused",
                "The model cannot call tools",
                "Set `tools = false`, or pick another model.",
            ),
            Some(403) => {
                let advice = "Check what the key is allowed to use.";
                failure(Cause::Lasting, "model_access_refused", "The service refused access", advice)
            }
            // LM Studio answers a wrong route with 200 and these words.
            _ if mentions(&["unexpected endpoint"]) => Self::no_api(endpoint),
            _ if mentions(&["model_not_found"]) || status == Some(404) && names_a_model => {
                let advice = match endpoint.vendor {
                    Vendor::Ollama => "Check its name, or fetch it with `ollama pull`.",
                    _ => "Check its name.",
                };
                failure(Cause::Lasting, "model_not_found", "The service does not know that model", advice)
            }
            Some(404 | 405) => Self::no_api(endpoint),
            Some(status @ (408 | 409 | 425 | 500..)) => {
                let state = if matches!(status, 503 | 529) { "is overloaded" } else { "failed" };
                let what = format!("The model's service {state} (HTTP {status})");
                failure(transient, "model_unavailable", &what, "Try again later.")
            }
            Some(status) => {
                let what = format!("The service refused the request (HTTP {status})");
                failure(Cause::Lasting, "model_request_refused", &what, "Check the agent's settings.")
            }
            None => failure(transient, "model_unavailable", "The model's service failed in mid-answer", "Try again."),
        }
    }
}

/// The service's own words, wherever it puts them. A web page has none.
fn explanation<'a>(json: &'a Value, body: &'a str) -> &'a str {
    let places = ["/error/message", "/response/error/message", "/error", "/message", "/detail"];
    let message = places.iter().find_map(|place| json.pointer(place)?.as_str());
    message.unwrap_or(if body.trim_start().starts_with('<') { "" } else { body })
}

fn sentence(what: &str, said: &str) -> String {
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    match clip(&words, QUOTED_CHARS) {
        "" => format!("{what}."),
        cut if cut.len() < words.len() => format!("{what}: {cut}…"),
        all => format!("{what}: {}.", all.trim_end_matches('.')),
    }
}

fn retry_after(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until =
        |date| Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    let gemini_delay = || body["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str());
    (header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
        .or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| until(text))))
        .or_else(|| seconds(gemini_delay()?.trim_end_matches('s')))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use sidelight_outbound::Reach;

    use super::*;

    fn report(status: u16, body: &str) -> Failure {
        let (url, key) = ("http://models.test".to_owned(), Some("sk-secret-1234"));
        let endpoint = Endpoint::new(Vendor::Compatible, url, key, HeaderMap::new(), Reach::Anywhere).unwrap();
        Failure::reported(&endpoint, Some(status), &HeaderMap::new(), body)
    }

    #[test]
    fn each_service_s_wording_gives_the_cause() {
        use Cause::*;
        for (status, body, code, cause) in [
            (400, r#"{"error":{"message":"API key not valid."}}"#, "model_key_refused", Lasting),
            (429, r#"{"error":{"message":"Quota","code":"insufficient_quota"}}"#, "model_out_of_credit", Lasting),
            (429, r#"{"error":{"message":"Limit for this context window"}}"#, "model_rate_limited", Transient(None)),
            (400, r#"{"error":{"message":"prompt is too long: 9 > 8"}}"#, "context_window_exceeded", PromptTooLong),
            (400, r#"{"error":"gemma does not support tools"}"#, "model_request_refused", ToolsUnsupported),
            (404, r#"{"error":{"message":"model: claude-x"}}"#, "model_not_found", Lasting),
            (404, r#"{"error":{"message":"Invalid URL (GET /models)"}}"#, "model_api_not_found", Lasting),
            (404, "<html>Model Hub: page not found</html>", "model_api_not_found", Lasting),
            (502, "<html>Bad gateway</html>", "model_unavailable", Transient(None)),
            (422, r#"{"detail":"bad field"}"#, "model_request_refused", Lasting),
        ] {
            let failure = report(status, body);
            assert_eq!((failure.code, failure.cause), (code, cause), "{body}");
        }
    }

    #[test]
    fn a_quoted_key_is_hidden() {
        let problem = Problem::from(report(401, r#"{"error":{"message":"Wrong key: sk-secret-1234"}}"#));
        assert_eq!(problem.message, "The API key was refused: Wrong key: [hidden]. Check the key.");
    }

    #[test]
    fn the_wait_is_read_in_every_form() {
        let wait = |name: &'static str, value: &str| {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            retry_after(&headers, &Value::Null).map(|wait| wait.as_millis())
        };
        assert_eq!(wait("retry-after", "1.5"), Some(1500));
        assert_eq!(wait("retry-after-ms", "250"), Some(250));
        assert_eq!(wait("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), Some(0));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!(wait("retry-after", &in_an_hour).unwrap() > 3_000_000);
        for nonsense in ["-1", "NaN", "1e99", "soon"] {
            assert_eq!(wait("retry-after", nonsense), None);
        }
        let gemini = json!({"error": {"details": [{}, {"retryDelay": "34s"}]}});
        assert_eq!(retry_after(&HeaderMap::new(), &gemini), Some(Duration::from_secs(34)));
    }
}
