//! Other tests take a finished turn as proof of a valid history, so the refusals must work.

use serde_json::{Value, json};
use sidelight_testkit::ScriptedModel;

#[tokio::test]
async fn every_format_refuses_a_call_with_no_result() {
    let model = ScriptedModel::start().await;
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let user = json!({"role": "user", "content": "hi", "parts": [{"text": "hi"}]});
    let formats = [
        (
            "/v1/chat/completions",
            "messages",
            json!({"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "f", "arguments": "{}"}}]}),
            json!({"role": "tool", "tool_call_id": "a", "content": "done"}),
        ),
        (
            "/v1/responses",
            "input",
            json!({"type": "function_call", "call_id": "a", "name": "f", "arguments": "{}"}),
            json!({"type": "function_call_output", "call_id": "a", "output": "done"}),
        ),
        (
            "/v1/messages",
            "messages",
            json!({"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "f", "input": {}}]}),
            json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a"}]}),
        ),
        (
            "/v1beta/models/m:streamGenerateContent",
            "contents",
            json!({"role": "model", "parts": [{"functionCall": {"name": "f"}}]}),
            json!({"role": "user", "parts": [{"functionResponse": {"name": "f"}}]}),
        ),
        (
            "/api/chat",
            "messages",
            json!({"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": {}}}]}),
            json!({"role": "tool", "content": "done"}),
        ),
    ];
    for (path, key, call, result) in formats {
        let status = async |history: Value| {
            let body = json!({"model": "m", "stream": true, "max_tokens": 16, key: history});
            http.post(model.url() + path).json(&body).send().await.unwrap().status()
        };
        assert_eq!(status(json!([user, call, result, user])).await, 200, "{path}");
        assert_eq!(status(json!([user, call, user])).await, 400, "{path}");
        assert_eq!(status(json!([user, result])).await, 400, "{path}");
    }
}
