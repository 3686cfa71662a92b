//! The rest of a request: cache markers, settings and tool schemas.

use std::sync::Arc;

use serde_json::{Value, json};
use sidelight::Extensions;
use sidelight_gateway::ToolDefinition;

use super::{Format, assert_done, assert_failed, each, last_body, show_view};
use crate::support::{App, Notes, parts_of};

fn without_cache_markers(body: &Value) -> Value {
    serde_json::from_str(&body.to_string().replace(r#","cache_control":{"type":"ephemeral"}"#, "")).unwrap()
}

in_each_format!(each_request_begins_with_the_one_before);
async fn each_request_begins_with_the_one_before(format: Format) {
    let mut app = format.start().await;
    let indirect = json!({"name": "call_tool", "arguments": {"name": "get_app_context", "arguments": {}}});
    app.model.reply(json!([{"reasoning": "Hm."}, {"text": "Look."}, show_view("A"), {"call": indirect}]));
    app.model.reply(json!([show_view("B")]));
    app.model.reply(json!([]));
    let chat = app.new_chat().await;
    assert_done(&chat.turn(&app, "one").await);
    app.restart().await;
    assert_done(&chat.turn(&app, "two").await);
    assert_done(&chat.turn(&app, "three").await);

    let bodies: Vec<_> = app.model.requests().iter().map(|request| without_cache_markers(&request.body)).collect();
    assert_eq!(bodies.len(), 5);
    for pair in bodies.windows(2) {
        for key in ["tools", "system", "instructions", "systemInstruction"] {
            assert_eq!(pair[0][key].to_string(), pair[1][key].to_string());
        }
        // The last message may gain a block, so its closing brackets are left open.
        let [earlier, later] = [0, 1].map(|index| Value::from(format.messages(&pair[index])).to_string());
        assert!(later.starts_with(earlier.trim_end_matches([']', '}'])), "{earlier}\n{later}");
    }
}

#[tokio::test]
async fn anthropic_gets_cache_markers_and_its_cache_writes_are_counted() {
    let app = Format::Anthropic.start().await;
    app.model.reply(json!([{"text": "Hi."}, {"usage": {"input": 50, "output": 2, "cacheRead": 10, "cacheWrite": 30}}]));
    let answer = app.new_chat().await.turn(&app, "hi").await;
    let usage = json!({"inputTokens": 50, "outputTokens": 2, "cacheReadTokens": 10, "cacheWriteTokens": 30});
    assert_eq!(answer["ending"]["usage"], usage);

    let body = last_body(&app);
    for blocks in [&body["tools"], &body["system"], &body["messages"][0]["content"]] {
        assert_eq!(blocks.as_array().unwrap().last().unwrap()["cache_control"], json!({"type": "ephemeral"}));
    }
}

#[tokio::test]
async fn openai_stores_nothing_and_caches_by_thread() {
    let app = Format::Responses.start().await;
    let chat = app.new_chat().await;
    assert_done(&chat.turn(&app, "hi").await);

    let body = last_body(&app);
    assert_eq!((&body["store"], &body["prompt_cache_key"]), (&json!(false), &json!(chat.id)));
    assert_eq!(body["include"], json!(["reasoning.encrypted_content"]));
    assert!(body["tools"].as_array().unwrap().iter().all(|tool| tool["strict"] == false));
}

in_each_format!(settings_reach_the_request);
async fn settings_reach_the_request(format: Format) {
    let settings = "reasoning = 'high'\nmax_output_tokens = 2000\ncontext_window = 9000\ninstructions = 'Be brief.'
        headers = { x-team = 'blue' }\nextra_body = { options = { top_k = 20 } }";
    let app = format.app(settings).await.started().await;
    assert_done(&app.new_chat().await.turn(&app, "hi").await);

    let request = app.model.requests().remove(0);
    let expected = match format {
        Format::Chat => json!({"/max_tokens": 2000, "/reasoning_effort": "high", "/messages/1/content": "hi"}),
        Format::Responses => json!({"/max_output_tokens": 2000, "/reasoning": {"effort": "high", "summary": "auto"}}),
        Format::Anthropic => json!({
            "/max_tokens": 2000, "/output_config/effort": "high",
            "/thinking": {"type": "adaptive", "display": "summarized"},
        }),
        Format::Gemini => json!({
            "/generationConfig/maxOutputTokens": 2000,
            "/generationConfig/thinkingConfig": {"thinkingLevel": "high", "includeThoughts": true},
        }),
        Format::Ollama => json!({"/options/num_predict": 2000, "/options/num_ctx": 9000, "/think": "high"}),
    };
    for (pointer, value) in expected.as_object().unwrap() {
        assert_eq!(request.body.pointer(pointer), Some(value), "{pointer}");
    }
    assert_eq!((&request.body["options"]["top_k"], request.headers["x-team"].as_str()), (&json!(20), "blue"));
    assert!(request.body.to_string().contains("Be brief."));
}

#[tokio::test]
async fn a_setting_that_the_model_lacks_is_named_and_nothing_is_sent() {
    let app = Format::Ollama.app("reasoning = 4096").await.started().await;
    let answer = app.new_chat().await.turn(&app, "hi").await;
    assert!(assert_failed(&answer, "model_request_invalid").contains("not a budget"));
    assert!(app.model.requests().is_empty());
}

#[tokio::test]
async fn the_default_models_are_asked_to_show_their_reasoning() {
    let app = App::new().await.variable("ANTHROPIC_BASE_URL", "{model}").variable("ANTHROPIC_API_KEY", "one");
    let app = app.variable("GEMINI_BASE_URL", "{model}").variable("GEMINI_API_KEY", "two");
    let app = app.variable("OPENAI_BASE_URL", "{model}/v1").variable("OPENAI_API_KEY", "three");
    app.configure("auto_title = false");
    let app = app.started().await;

    for (agent, pointer, expected) in [
        ("anthropic", "/thinking/display", json!("summarized")),
        ("gemini", "/generationConfig/thinkingConfig/includeThoughts", json!(true)),
        ("openai", "/include/0", json!("reasoning.encrypted_content")),
    ] {
        let id = app.post("/api/threads", json!({"agent": agent})).await["id"].as_str().unwrap().to_owned();
        app.model.reply(json!([{"reasoning": "Hm."}, show_view("T")]));
        assert_done(&crate::support::Chat { id }.turn(&app, "hi").await);
        assert_eq!(last_body(&app).pointer(pointer), Some(&expected), "{agent}");
    }
}

in_each_format!(a_schema_is_rewritten_and_arguments_are_checked_against_the_original);
async fn a_schema_is_rewritten_and_arguments_are_checked_against_the_original(format: Format) {
    let schema = json!({
        "anyOf": [
            {"type": "object", "properties": {"size": {"$ref": "#/$defs/Size"}}, "required": ["size"]},
            {"type": "object", "properties": {"preset": {"type": "string"}}, "required": ["preset"]},
        ],
        "$defs": {"Size": {"type": "number", "exclusiveMinimum": 0}},
    });
    let notes = Arc::new(Notes::default());
    notes.more_tools.lock().unwrap().push(ToolDefinition::new("resize", "Resize", "", schema));
    let app = format.app("[policy]\nallow = ['notes.*']").await;
    let app = app.extended(move || Extensions::default().tool_source(notes.clone())).started().await;
    let resize = |arguments| json!({"call": {"name": "notes_resize", "arguments": arguments}});
    app.model.reply(json!([resize(json!({"size": 2})), resize(json!({"size": 0})), resize(json!({}))]));

    let answer = app.new_chat().await.turn(&app, "go").await;
    assert_done(&answer);
    assert_eq!(each(&parts_of(&answer, "tool"), "state"), ["done", "failed", "failed"]);
    let body = last_body(&app);
    let tools = if format == Format::Gemini { &body["tools"][0]["functionDeclarations"] } else { &body["tools"] };
    let tool =
        tools.as_array().unwrap().iter().map(Value::to_string).find(|tool| tool.contains("notes_resize")).unwrap();
    assert!(tool.contains("preset") && !tool.contains("$ref") && !tool.contains("anyOf"), "{tool}");
    assert_eq!(tool.contains("exclusiveMinimum"), matches!(format, Format::Anthropic | Format::Responses));
}

in_each_format!(a_picture_and_a_scan_are_sent_as_the_vendor_takes_them);
async fn a_picture_and_a_scan_are_sent_as_the_vendor_takes_them(format: Format) {
    use crate::support::{PIXEL, pdf, pixel};
    let app = format.start().await;
    let files = [app.upload("a.png", pixel()).await, app.upload("s.pdf", pdf(&[""])).await];
    let answer = app.new_chat().await.turn_with_files(&app, "Look", &[&files[0], &files[1]]).await;
    let sent = app.model.requests().pop().unwrap().body.to_string();
    assert!(answer["ending"]["reason"] == "done" && sent.contains(PIXEL), "{answer}");
    assert_eq!(sent.contains("application/pdf"), ![Format::Chat, Format::Ollama].contains(&format));
}
