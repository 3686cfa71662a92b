//! Prices and budgets, as people meet them. The store's own tests race charges, refunds and crashes.

use axum::{Router, http::StatusCode, routing::post};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::{
    browser::{begin, ended, failure_of, outline},
    support::{App, Device, Kit, column, subscription, until_true, word},
};

/// A token of output costs one credit, and a request can write ten.
const PRICED_AGENT: &str = "[agents.priced]\nkind = \"openai-compatible\"\nbase_url = \"{model}/v1\"\nmodel = \"m-1.5\"\n\
    max_output_tokens = 10\n[credits.models]\n\"m-1.5\" = { input = 0, output = 1_000_000 }";

async fn spent(person: &App) -> f64 {
    person.get("/api/credits").await["budgets"][0]["spent"].as_f64().unwrap()
}

#[tokio::test]
async fn credits_are_off_until_they_are_configured() {
    let app = App::start().await;
    app.new_chat().await.turn(&app, "hello").await;
    assert_eq!(
        (app.get("/api/session").await["credits"].take(), app.status_of("/api/credits").await),
        (json!(false), 404)
    );
    let usage = app.get("/api/admin/usage").await["agents"][0].take();
    assert_eq!([&usage["turns"], &usage["inputTokens"], &usage["outputTokens"]], [1, 10, 5]);
}

#[tokio::test]
async fn tokens_are_paid_for_until_the_budget_is_used_and_deleting_the_thread_gives_nothing_back() {
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let config = format!("default_agent = \"priced\"\n[credits]\nper_person = 18\n{PRICED_AGENT}");
        let app = app.with(&config).started().await;
        let member = app.member("Member", &[]).await;
        let chat = member.new_chat().await;
        app.model.reply(json!([{"status": 400, "message": "refused"}]));
        for reason in ["failed", "done", "done"] {
            assert_eq!(chat.turn(&member, "hello").await["ending"]["reason"], reason);
        }
        let cost = member.get(&chat.path("/cost")).await;
        assert_eq!(cost, json!({"credits": 10.0, "items": [{"kind": "model", "name": "priced", "credits": 10.0}]}));
        member.ok(Method::DELETE, &chat.path(""), Value::Null).await;

        let chat = member.new_chat().await;
        let error = chat.turn(&member, "more").await["ending"]["error"].take();
        assert!(error["code"] == "out_of_credits" && word(&error["message"]).contains("8 of your 18"), "{error}");
        assert_eq!((spent(&member).await, app.model.requests().len()), (10.0, 3));

        app.change_person(&member.person_id().await, json!({"budget": 20})).await;
        assert_eq!(chat.turn(&member, "more").await["ending"]["reason"], "done");
        assert_eq!(app.get("/api/admin/usage").await["people"][0]["credits"], 15.0);
    }
}

#[tokio::test]
async fn stop_pays_for_what_was_written_and_a_crash_for_nothing() {
    let mut app = App::new().await.with(&format!("default_agent = \"priced\"\n{PRICED_AGENT}")).started().await;
    let chat = app.new_chat().await;
    for (is_crash, before) in [(false, 0.0), (true, 2.0)] {
        app.model.reply(json!([{"text": "12345678"}, {"gate": "never"}]));
        chat.send(&app, "go").await.until("text.delta").await;
        assert_eq!(spent(&app).await, before + 10.0);
        if is_crash {
            app.kill().await;
            app.restart().await;
        }
        chat.interrupt(&app).await;
        until_true("the charge to settle", async || spent(&app).await == 2.0).await;
    }
}

#[tokio::test]
async fn a_coding_agent_pays_when_its_turn_ends_and_starts_none_with_nothing_left() {
    let prices = "[credits]\nper_person = 10\n[credits.models]\n\"*\" = { input = 1_000_000, output = 0 }\n\
        test = { input = 0, output = 0 }";
    let app = App::with_coder(prices).await;
    let chat = app.new_chat().await;
    chat.turn(&app, "hello").await;
    assert_eq!(spent(&app).await, 7.0);
    chat.start_script(&app, json!([{"text": "cut"}, {"gate": "never"}])).await.until("text.delta").await;
    chat.interrupt(&app).await;
    until_true("the stopped turn to be charged", async || spent(&app).await == 14.0).await;
    assert_eq!(chat.turn(&app, "more").await["ending"]["error"]["code"], "out_of_credits");
    assert_eq!(app.heard("session/prompt").len(), 2);
    app.ok(Method::PATCH, &chat.path(""), json!({"agent": "test"})).await;
    assert_eq!(chat.turn(&app, "a free model").await["ending"]["reason"], "done");
}

#[tokio::test]
async fn a_groups_budget_is_shared_and_a_call_that_does_not_run_is_free() {
    let kit = Kit::remote(&[]).await;
    let config = format!(
        "[policy]\nallow = [\"kit.echo\"]\n[mcp.kit]\n{}\n[groups.team]\ncredits = 7\n[credits.tools]\n\"kit.*\" = 2",
        kit.settings
    );
    let app = App::new().await.with(&config).started().await;
    let people = [app.member("One", &["team"]).await, app.member("Two", &["team"]).await];
    app.model.reply(json!([{"call": {"name": "kit_about"}}, {"call": {"name": "kit_echo", "arguments": {"text": 1}}}]));
    let mut events = people[0].new_chat().await.send(&people[0], "go").await;
    people[0].answer(&events.ask().await, json!({"decision": "deny"})).await;
    events.until("turn.ended").await;
    assert_eq!(spent(&people[0]).await, 0.0);

    let run_four = async |person: &App| {
        let chat = person.new_chat().await;
        let mut events = chat.follow(person).await;
        for _ in 0..4 {
            person.post(&chat.path("/calls"), json!({"name": "kit.echo", "arguments": {}})).await;
            events.until("turn.ended").await;
        }
        chat.last_calls(person).await.remove(0)
    };
    let (last, _) = tokio::join!(run_four(&people[0]), run_four(&people[1]));
    assert!(word(&last["result"]["text"]).contains("1 of the group team's 7"), "{last}");
    let calls = kit.control.events("received").iter().filter(|it| it["message"]["method"] == "tools/call").count();
    assert_eq!((calls, spent(&people[0]).await + spent(&people[1]).await), (3, 6.0));
    assert_eq!(column(&people[1].get("/api/credits").await["budgets"], "limit"), [Value::Null, json!(7.0)]);
}

#[tokio::test]
async fn a_browser_task_is_charged_once_after_its_checks_and_refunded_once_if_nothing_wakes() {
    let (pushed, mut pushes) = mpsc::unbounded_channel();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let accept = async move || pushed.send(()).map_or(StatusCode::GONE, |()| StatusCode::CREATED);
    tokio::spawn(axum::serve(listener, Router::new().route("/", post(accept))).into_future());
    let config = |seconds| {
        format!(
            "[limits]\nbrowser_wake_seconds = {seconds}\n[browser]\nblocked_hosts = [\"bank.example\"]\n\
             [credits]\nper_person = 6\n[credits.tools]\n\"sidelight.browser_action\" = 3"
        )
    };
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let mut app = app.with(&config(1)).started().await;
        let (chat, admin_id) = (app.new_chat().await, app.person_id().await);
        // With nothing to spend, any charge before the checks would be the failure that shows.
        app.change_person(&admin_id, json!({"budget": 0})).await;
        assert!(failure_of(&app, &chat, outline()).await.starts_with("NOT_PAIRED"));
        let mut device = Device::pair(&app, "Laptop").await;
        let blocked = failure_of(&app, &chat, json!({"type": "open_tab", "url": "https://bank.example"})).await;
        assert!(blocked.contains("bank.example") && !blocked.contains("credits"), "{blocked}");
        assert!(failure_of(&app, &chat, outline()).await.starts_with("OUT_OF_CREDITS"));
        app.change_person(&admin_id, json!({"usualBudget": true})).await;

        let events = begin(&app, &chat, "Look", json!([outline(), outline()])).await;
        device.finish("One").await;
        device.finish("Two").await;
        assert_eq!((&*ended(&app, &chat, events).await.0, spent(&app).await), ("done", 3.0));

        device.set(false, subscription(&endpoint)).await;
        app.restart().await;
        assert!(failure_of(&app, &chat, outline()).await.contains("did not wake"));
        assert_eq!((pushes.recv().await, spent(&app).await), (Some(()), 3.0));

        let mut app = app.with(&config(600));
        app.restart().await;
        begin(&app, &chat, "Look", json!([outline()])).await;
        assert_eq!((pushes.recv().await, spent(&app).await), (Some(()), 6.0));
        for _ in 0..2 {
            app.kill().await;
            app.restart().await;
            assert_eq!((app.get(&chat.path("/cost")).await["credits"].take(), spent(&app).await), (json!(3.0), 3.0));
        }
    }
}
