//! The built-in loop in each wire format: what the model is sent, and what the thread then holds.
//!
//! The scripted model refuses an invalid history, so a turn that ends as `done` has sent valid requests.

/// Makes a test for each format from an `async fn(Format)`.
macro_rules! in_each_format {
    ($test:ident) => {
        in_each_format!($test: chat responses anthropic gemini ollama);
    };
    ($test:ident: $($format:ident)*) => {
        mod $test {
            $(#[tokio::test]
            async fn $format() {
                super::$test(crate::model_streams::Format::named(stringify!($format))).await;
            })*
        }
    };
}

mod arguments;
mod failures;
mod history;
mod requests;
mod streaming;

use serde_json::{Value, json};

use crate::support::App;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

const KEY: &str = "key-for-the-model";

impl Format {
    const ALL: [Self; 5] = [Self::Chat, Self::Responses, Self::Anthropic, Self::Gemini, Self::Ollama];

    fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|format| format!("{format:?}").eq_ignore_ascii_case(name)).unwrap()
    }

    /// A whole configuration with one agent, `test`. `more` holds its other keys.
    fn config(self, model: &str, more: &str) -> String {
        let (kind, path) = match self {
            Self::Chat => ("openai-compatible", "/v1"),
            Self::Responses => ("openai", "/v1"),
            Self::Anthropic => ("anthropic", ""),
            Self::Gemini => ("gemini", ""),
            Self::Ollama => ("ollama", ""),
        };
        let agent = format!("kind = '{kind}'\nbase_url = '{{model}}{path}'\nmodel = '{model}'\napi_key = '{KEY}'");
        format!("auto_title = false\n[agents.test]\n{agent}\n{more}")
    }

    /// Not started yet.
    async fn app(self, more: &str) -> App {
        let app = App::new().await;
        app.configure(&self.config("scripted", more));
        app.model.require_key(KEY);
        app
    }

    async fn start(self) -> App {
        self.app("").await.started().await
    }

    /// The conversation in a request's body.
    fn messages(self, body: &Value) -> Vec<Value> {
        let key = match self {
            Self::Responses => "input",
            Self::Gemini => "contents",
            _ => "messages",
        };
        body[key].as_array().unwrap().clone()
    }
}

fn last_body(app: &App) -> Value {
    app.model.requests().pop().unwrap().body
}

fn show_view(title: &str) -> Value {
    json!({"call": {"name": "show_view", "arguments": {"title": title, "html": format!("<p>{title}</p>")}}})
}

/// A step that sends one Chat Completions delta as written.
fn raw_delta(delta: Value) -> Value {
    json!({"raw": format!("data: {}\n\n", json!({"choices": [{"index": 0, "delta": delta}]}))})
}

#[track_caller]
fn assert_done(message: &Value) {
    assert_eq!(message["ending"]["reason"], "done", "{message}");
}

/// Returns the error's message.
#[track_caller]
fn assert_failed(message: &Value, code: &str) -> String {
    let ending = &message["ending"];
    assert_eq!((&ending["reason"], &ending["error"]["code"]), (&json!("failed"), &json!(code)), "{message}");
    ending["error"]["message"].as_str().unwrap().to_owned()
}

/// One field of each value.
fn each(values: &[Value], field: &str) -> Vec<Value> {
    values.iter().map(|value| value[field].clone()).collect()
}
