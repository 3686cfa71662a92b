use serde_json::{Value, json};

use crate::support::{App, Kit, REVISIONS, ShownApp, Tab};

/// Where the issuer sends a browser that opens this page.
async fn way_back(app: &App, page: &Value) -> String {
    let response = app.http.get(page.as_str().unwrap()).send().await.unwrap();
    response.headers()["location"].to_str().unwrap().to_owned()
}

async fn open(app: &App, url: &str) -> (u16, String) {
    let response = app.http.get(url).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

async fn begin(app: &App) -> String {
    app.connection_in("needsSignIn").await;
    way_back(app, &app.post("/api/connections/kit/sign-in", Value::Null).await["url"]).await
}

async fn signed_in(kit: &Kit) -> App {
    let app = kit.serve().await;
    assert_eq!(open(&app, &begin(&app).await).await.0, 200);
    app.connection_in("ready").await;
    app
}

#[tokio::test]
async fn a_turn_signs_in_and_goes_on_and_the_tokens_are_kept_sealed() {
    for revision in REVISIONS {
        let kit = Kit::remote(&["--oauth", "--revision", revision]).await;
        let mut app = App::new().await.with(&format!("[policy]\nallow = [\"kit.echo\"]\n[mcp.kit]\n{}", kit.settings));
        app.restart().await;
        app.model.reply(json!([{"call": {"name": "kit_sign_in"}}]));
        app.model.reply(json!([{"call": {"name": "call_tool", "arguments": {"name": "kit_echo", "arguments": {"text": "inside"}}}}]));
        let mut events = app.new_chat().await.send(&app, "go").await;
        let ask = events.ask().await;
        assert_eq!((&ask["kind"], &ask["signIn"]), (&json!("url"), &json!(true)));
        let (status, page) = open(&app, &way_back(&app, &ask["url"]).await).await;
        assert!(status == 200 && page.contains("Signed in to kit"), "{page}");
        events.until("turn.ended").await;
        assert!(app.results_sent()[1].contains("inside"), "{:?}", app.results_sent());

        app.restart().await;
        app.result_of("kit_echo", json!({})).await;
        assert!(!app.has_stored("access-token") && !app.has_stored("refresh-token"));
        assert_eq!(app.post("/api/connections/kit/sign-out", Value::Null).await["signedIn"], false);
        assert_eq!(app.connection_in("needsSignIn").await["tools"], json!([]));
    }
}

#[tokio::test]
async fn two_calls_that_find_the_token_expired_refresh_it_once() {
    let kit = Kit::remote(&["--oauth", "--hold-refresh", "both"]).await;
    let mut app = signed_in(&kit).await;
    app.result_of("kit_expire_tokens", json!({})).await;
    let challenges = kit.control.events("challenged").len();
    let chat = app.new_chat().await;
    app.model.reply(json!([{"call": {"name": "kit_echo"}}, {"call": {"name": "kit_weather"}}]));
    let mut events = chat.send(&app, "go").await;
    kit.wait_for("challenged", challenges + 1).await;
    while chat.last_calls(&app).await.iter().filter(|call| call["state"] == "running").count() < 2 {
        events.until_call("running").await;
    }
    kit.control.release("both");
    events.until("turn.ended").await;
    assert!(chat.last_calls(&app).await.iter().all(|call| call["state"] == "done"));
    assert_eq!(kit.control.events("refresh").len(), 1);

    // The rotated refresh token was stored.
    app.result_of("kit_expire_tokens", json!({})).await;
    app.restart().await;
    app.result_of("kit_echo", json!({})).await;
}

#[tokio::test]
async fn a_call_whose_grant_was_revoked_asks_for_a_sign_in_and_then_runs() {
    let kit = Kit::remote(&["--oauth"]).await;
    let app = signed_in(&kit).await;
    app.result_of("kit_revoke_tokens", json!({})).await;
    for (signs_in, told) in [(false, "Not run: the user declined to sign in"), (true, "after all")] {
        app.model.reply(json!([{"call": {"name": "kit_echo", "arguments": {"text": "after all"}}}]));
        let mut events = app.new_chat().await.send(&app, "go").await;
        let ask = events.ask().await;
        if signs_in {
            open(&app, &way_back(&app, &ask["url"]).await).await;
        } else {
            app.answer(&ask, json!({"action": "decline"})).await;
        }
        events.until("turn.ended").await;
        assert!(app.results_sent()[0].contains(told), "{:?}", app.results_sent());
    }
}

#[tokio::test]
async fn an_apps_call_begins_no_sign_in() {
    let fixture = tempfile::NamedTempFile::new().unwrap();
    let tool = json!({"name": "show", "_meta": {"ui": {"resourceUri": "ui://a"}}});
    let page = json!({"uri": "ui://a", "mimeType": "text/html;profile=mcp-app", "text": "<p>"});
    std::fs::write(&fixture, json!({"tools": [tool], "resources": [page]}).to_string()).unwrap();
    let kit = Kit::remote(&["--oauth", "--fixture", fixture.path().to_str().unwrap()]).await;
    let app = signed_in(&kit).await;
    let chat = app.new_chat().await;
    let view_id = chat.turn_with_call(&app, "kit_show", json!({})).await["view"]["id"].as_str().unwrap().to_owned();
    app.result_of("kit_revoke_tokens", json!({})).await;

    let mut shown = ShownApp { tab: Tab::showing(&app, &chat).await, chat, view_id };
    let refusal = shown.request("tools/call", json!({"name": "echo"})).await;
    assert!(refusal["message"].as_str().unwrap().contains("Connections page"), "{refusal}");
    assert_eq!(shown.chat.read(&app).await["asks"], json!([]));
}

#[tokio::test]
async fn a_return_counts_once_and_the_issuers_words_stay_text() {
    let kit = Kit::remote(&["--oauth"]).await;
    let app = kit.serve().await;
    let refused = begin(&app).await.replace("code=", "error=<script>%25%25home%25%25&x=");
    let (status, page) = open(&app, &refused).await;
    assert!(status == 400 && page.contains("&lt;script&gt;%%home%%"), "{page}");

    let back = begin(&app).await;
    assert_eq!(open(&app, &back.replace("state=", "state=x")).await.0, 400);
    assert_eq!([open(&app, &back).await.0, open(&app, &back).await.0], [200, 400]);
}

#[tokio::test]
async fn tokens_do_not_follow_an_id_to_another_address() {
    let (kit, other) = (Kit::remote(&["--oauth"]).await, Kit::remote(&[]).await);
    let mut app = signed_in(&kit).await.with(&other.config());
    app.restart().await;
    assert!(!app.result_of("kit_about", json!({})).await.contains("access-token"));
}
