use serde_json::json;

use crate::support::{App, Kit, REVISIONS};

#[tokio::test]
async fn results_of_every_kind_reach_the_model() {
    for (app, _kit) in Kit::every_kind().await {
        assert!(
            app.result_of("kit_echo", json!({"text": "h\u{e9}llo \u{1f30d}"})).await.contains("h\u{e9}llo \u{1f30d}")
        );
        let weather = app.result_of("kit_weather", json!({})).await;
        assert!(weather.contains("Sunny") && !weather.contains("celsius") && !weather.contains("roof"), "{weather}");
        let link = app.result_of("kit_link", json!({})).await;
        assert!(link.contains("test://note") && link.contains("Note 1"), "{link}");
        app.result_of("kit_image", json!({})).await;
        assert!(app.model.requests().pop().unwrap().body.to_string().contains("data:image/png;base64,iVBOR"));
        for (tool, said) in [("kit_fail", "It went wrong"), ("kit_refuse", "It was refused")] {
            let (state, text) = app.use_tool(tool, json!({})).await;
            assert!(state == "failed" && text.contains(said), "{state} {text}");
        }
    }
}

#[tokio::test]
async fn progress_is_shown_and_stop_cancels_at_the_server() {
    for (app, kit) in Kit::every_kind().await {
        let chat = app.new_chat().await;
        app.model.reply(json!([{"call": {"name": "kit_progress", "arguments": {"gate": "never"}}}]));
        let mut events = chat.send(&app, "go").await;
        while events.until_call("running").await["progress"]["message"] != "Step 2" {}
        chat.interrupt(&app).await;
        assert_eq!(kit.wait_for("cancelled", 1).await[0]["tool"], "progress");
        events.until("turn.ended").await;
        app.result_of("kit_echo", json!({})).await;
    }
}

#[tokio::test]
async fn a_task_is_followed_to_its_result_its_failure_or_a_stop() {
    for (app, kit) in Kit::every_kind().await {
        assert!(app.result_of("kit_task", json!({})).await.contains("Task done"));
        let (state, text) = app.use_tool("kit_task", json!({"fail": true})).await;
        assert!(state == "failed" && text.contains("The task failed"), "{state} {text}");

        let chat = app.new_chat().await;
        app.model.reply(json!([{"call": {"name": "kit_task", "arguments": {"gate": "never"}}}]));
        let mut events = chat.send(&app, "go").await;
        while events.until_call("running").await["progress"]["message"] != "Working on it" {}
        chat.interrupt(&app).await;
        assert_eq!(kit.wait_for("cancelled", 1).await[0]["tool"], "task");
    }
}

#[tokio::test]
async fn resources_and_prompts_can_be_listed_and_read() {
    for (app, _kit) in Kit::every_kind().await {
        let list = app.result_of("call_tool", json!({"name": "kit_list_resources", "arguments": {}})).await;
        assert!(list.contains("test://pixel") && list.contains("test://notes/{id}"), "{list}");
        let read = json!({"name": "kit_read_resource", "arguments": {"uri": "test://notes/7"}});
        assert!(app.result_of("call_tool", read).await.contains("Note 7"));

        assert_eq!(app.get("/api/prompts").await["prompts"][0]["arguments"][0]["required"], true);
        let request = json!({"source": "kit", "name": "greet", "arguments": {"name": "the team"}});
        assert_eq!(app.post("/api/prompts/text", request).await["text"], "Say hello to the team.");
    }
}

#[tokio::test]
async fn a_program_gets_its_own_variables_and_hears_that_apps_are_welcome() {
    for revision in REVISIONS {
        let kit = Kit::local(&["--revision", revision]).await;
        let config = kit.config() + "\nenv = { OWN = \"${GIVEN}\" }";
        let app = App::new().await.variable("GIVEN", "passed-on").with(&config).started().await;
        assert_eq!(app.connection_in("ready").await["revision"], revision);
        let about = app.result_of("kit_about", json!({})).await;
        assert!(about.contains(r#""OWN":"passed-on""#) && about.contains("text/html;profile=mcp-app"), "{about}");
        assert!(!about.contains("SIDELIGHT_TOKEN") && !about.contains("GIVEN"), "{about}");
    }
}

#[tokio::test]
async fn a_read_only_claim_counts_only_from_a_trusted_server() {
    let kit = Kit::local(&[]).await;
    let config = format!("[mcp.kit]\n{0}\ntrusted = true\n[mcp.other]\n{0}", kit.settings);
    let app = App::new().await.with(&config).started().await;
    app.result_of("kit_echo", json!({})).await;
    app.model.reply(json!([{"call": {"name": "other_echo"}}]));
    assert_eq!(app.new_chat().await.send(&app, "go").await.ask().await["tool"], "other.echo");
}

#[tokio::test]
async fn a_forgotten_session_is_begun_anew() {
    let kit = Kit::remote(&[]).await;
    let app = kit.serve().await;
    app.result_of("kit_forget_sessions", json!({})).await;
    assert!(app.result_of("kit_echo", json!({"text": "again"})).await.contains("again"));
}
