use serde_json::json;

use crate::support::{App, Kit, eventually};

#[tokio::test]
async fn a_form_with_no_fields_can_be_accepted_declined_or_cancelled() {
    for (app, _kit) in Kit::every_kind().await {
        for action in ["accept", "decline", "cancel"] {
            app.model.reply(json!([{"call": {"name": "kit_confirm"}}]));
            let mut events = app.new_chat().await.send(&app, "go").await;
            let ask = events.ask().await;
            assert_eq!((&ask["kind"], &ask["message"]), (&json!("form"), &json!("Go on?")));
            assert_eq!(app.answer(&ask, json!({"action": action})).await.0, 200);
            events.until("turn.ended").await;
            assert!(app.results_sent()[0].contains(&format!(r#""action":"{action}""#)), "{:?}", app.results_sent());
        }
    }
}

#[tokio::test]
async fn answers_to_forms_pages_and_tasks_reach_the_server() {
    let named = json!({"action": "accept", "content": {"name": "Al"}});
    for (app, _kit) in Kit::every_kind().await {
        for (call, kind, answer, told) in [
            (json!({"name": "kit_form"}), "form", &named, r#""name":"Al","age":30"#),
            (json!({"name": "kit_task", "arguments": {"ask": true}}), "form", &named, r#""name":"Al""#),
            (
                json!({"name": "kit_visit", "arguments": {"url": "https://example.com/pay"}}),
                "url",
                &json!({"action": "accept"}),
                r#""action":"accept""#,
            ),
        ] {
            app.model.reply(json!([{"call": call}]));
            let mut events = app.new_chat().await.send(&app, "go").await;
            let ask = events.ask().await;
            assert_eq!(ask["kind"], kind);
            assert_eq!(app.answer(&ask, answer.clone()).await.0, 200);
            events.until("turn.ended").await;
            assert!(app.results_sent()[0].contains(told), "{:?}", app.results_sent());
        }
    }
}

#[tokio::test]
async fn a_page_that_is_not_on_the_web_is_never_offered() {
    for (app, _kit) in Kit::every_kind().await {
        let (_, text) = app.use_tool("kit_visit", json!({"url": "javascript:alert(1)"})).await;
        assert!(text.contains("not http or https"), "{text}");
    }
}

#[tokio::test]
async fn a_demanded_visit_is_asked_for_and_the_model_is_told_to_call_again() {
    let kit = Kit::local(&[]).await;
    let app = kit.serve().await;
    app.model.reply(json!([{"call": {"name": "kit_visit_first", "arguments": {"url": "https://example.com/"}}}]));
    let mut events = app.new_chat().await.send(&app, "go").await;
    app.answer(&events.ask().await, json!({"action": "accept"})).await;
    events.until("turn.ended").await;
    assert!(app.results_sent()[0].contains("Call again"), "{:?}", app.results_sent());
}

#[tokio::test]
async fn the_calls_clock_pauses_for_a_question_and_its_expiry_is_no_refusal() {
    let kit = Kit::local(&[]).await;
    let app = App::new().await.with(&(kit.config() + "\n[limits]\ncall_seconds = 2\nask_seconds = 3")).started().await;
    assert!(app.result_of("kit_confirm", json!({})).await.contains(r#""action":"cancel""#));
}

#[tokio::test]
async fn a_question_stays_in_the_thread_of_its_call() {
    for (app, kit) in Kit::every_kind().await {
        let (busy, asking) = (app.new_chat().await, app.new_chat().await);
        app.model.reply(json!([{"call": {"name": "kit_wait", "arguments": {"gate": "g"}}}]));
        let mut busy_events = busy.send(&app, "go").await;
        kit.wait_for("waiting", 1).await;
        app.model.reply(json!([{"call": {"name": "kit_confirm"}}]));
        let mut events = asking.send(&app, "go").await;
        app.answer(&events.ask().await, json!({"action": "accept"})).await;
        events.until("turn.ended").await;
        kit.control.release("g");
        busy_events.until("turn.ended").await;
        // Only an older server on stdio does not say which call it asks for.
        let is_unsaid = kit.url.is_empty() && app.connection_in("ready").await["revision"] == "2025-11-25";
        assert_eq!(busy_events.seen.iter().any(|event| event["type"] == "ask.opened"), is_unsaid);
        assert_eq!(busy.last_calls(&app).await[0]["state"], "done");
    }
}

#[tokio::test]
async fn run_with_nobody_to_ask_cancels_a_form_and_leaves_no_program() {
    let kit = Kit::local(&["--linger"]).await;
    let app = App::new().await.with(&kit.config());
    app.model.reply(json!([{"call": {"name": "kit_form"}}]));
    assert!(eventually("run to end", app.command("run").arg("go").output()).await.unwrap().status.success());
    assert!(app.results_sent()[0].contains(r#""action":"cancel""#), "{:?}", app.results_sent());
    kit.wait_for("ended", 1).await;
}

#[tokio::test]
async fn a_call_waits_for_the_stream_on_which_its_questions_may_come() {
    let kit = Kit::remote(&["--late-stream"]).await;
    let app = kit.serve().await;
    assert!(app.result_of("kit_echo", json!({"text": "heard"})).await.contains("heard"));
    let streams = kit.wait_for("streaming", 1).await;
    assert_eq!(streams[0]["afterCall"], false);
}
