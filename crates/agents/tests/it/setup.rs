use axum::{Json, Router, response::Html};
use serde_json::json;
use sidelight_agents::{list_models, try_agent};
use sidelight_protocol::NewAgent;
use sidelight_testkit::ScriptedModel;
use tokio::net::TcpListener;

use crate::{closed_port, object};

const KEY: &str = "the-right-key";
const KINDS: [(&str, &str); 5] =
    [("anthropic", ""), ("openai", "/v1"), ("gemini", ""), ("ollama", ""), ("openai-compatible", "/v1")];

async fn service() -> ScriptedModel {
    let model = ScriptedModel::start().await;
    model.require_key(KEY);
    model.offer_models(&["small", "text-embedding-3", "large"]);
    model
}

fn new_agent(kind: &str, base_url: &str, key: &str, model: &str) -> NewAgent {
    NewAgent {
        kind: kind.into(),
        model: Some(model.into()),
        base_url: Some(base_url.into()),
        api_key: Some(key.into()),
    }
}

#[tokio::test]
async fn carelessly_pasted_settings_work_for_every_kind() {
    let service = service().await;
    for (kind, path) in KINDS {
        let url = service.url() + path;
        let new = new_agent(kind, &format!(" {url}/\n"), &format!("\t{KEY} \n"), " small ");
        assert_eq!(list_models(&new).await.unwrap(), ["small", "large"], "{kind}");
        let stored = object(json!({"model": "small", "base_url": url, "api_key": KEY}));
        assert_eq!(try_agent(&new).await, Ok(stored), "{kind}");
    }
    for request in service.requests() {
        let key_headers = request.headers.values().filter(|value| value.contains(KEY)).count();
        assert_eq!(key_headers, 1, "{}", request.path);
    }
}

#[tokio::test]
async fn each_mistake_is_named() {
    let service = service().await;
    let (_socket, nowhere) = closed_port();
    for (kind, path) in KINDS {
        let url = service.url() + path;
        for (new, code, words) in [
            (new_agent(kind, &url, "a-wrong-key", "small"), "model_key_refused", "key was refused"),
            (new_agent(kind, &url, "", "small"), "model_key_refused", "wants an API key"),
            (new_agent(kind, &nowhere, KEY, "small"), "model_unreachable", "nothing is listening"),
            (new_agent(kind, &format!("{url}/docs"), KEY, "small"), "model_api_not_found", "API answers at"),
        ] {
            for problem in [try_agent(&new).await.unwrap_err(), list_models(&new).await.unwrap_err()] {
                assert!(problem.code == code && problem.message.contains(words), "{kind}: {problem:?}");
            }
        }
        let unknown = try_agent(&new_agent(kind, &url, KEY, "smol")).await.unwrap_err();
        assert!(unknown.code == "model_not_found" && unknown.message.contains("smol"), "{kind}: {unknown:?}");
    }
}

#[tokio::test]
async fn a_missing_v1_is_named() {
    let service = service().await;
    let new = new_agent("openai-compatible", &service.url(), KEY, "small");
    for problem in [try_agent(&new).await.unwrap_err(), list_models(&new).await.unwrap_err()] {
        assert!(problem.message.ends_with(&format!("try {}/v1.", service.url())), "{problem:?}");
    }
}

#[tokio::test]
async fn only_built_in_kinds_are_taken_and_nothing_is_expanded() {
    let service = ScriptedModel::start().await;
    let problem = try_agent(&new_agent("acp", &service.url(), KEY, "small")).await.unwrap_err();
    assert_eq!(problem.code, "invalid_setting");

    try_agent(&new_agent("anthropic", &service.url(), "${PATH}", "small")).await.unwrap();
    assert_eq!(service.requests()[0].headers["x-api-key"], "${PATH}");
}

#[tokio::test]
async fn a_success_that_is_no_stream_is_read_for_what_it_is() {
    let whole = json!({"choices": [{"message": {"role": "assistant", "content": "OK"}, "finish_reason": "stop"}]});
    let lm_studio = json!({"error": "Unexpected endpoint or method. Returning 200 anyway"});
    let router = Router::new()
        .nest("/whole", Router::new().fallback(Json(whole)))
        .nest("/lm-studio", Router::new().fallback(Json(lm_studio)))
        .fallback(Html("<title>A web app</title>"));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    let at = |path| new_agent("openai-compatible", &format!("{address}{path}"), "", "small");

    try_agent(&at("/whole")).await.unwrap();
    for new in [at("/lm-studio"), at("/page")] {
        for problem in [try_agent(&new).await.unwrap_err(), list_models(&new).await.unwrap_err()] {
            assert_eq!(problem.code, "model_api_not_found", "{problem:?}");
        }
    }
}
