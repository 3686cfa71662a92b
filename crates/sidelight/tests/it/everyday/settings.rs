//! Personal instructions, and a thread's model.

use reqwest::Method;
use serde_json::{Value, json};

use super::last_sent;
use crate::support::{App, Chat, column, text_of};

#[tokio::test]
async fn instructions_reach_a_model_each_time_and_a_coding_agent_when_they_change() {
    let app = App::with_coder("").await;
    let set = async |text: &str| app.call(Method::PATCH, "/api/settings", json!({"instructions": text})).await.0;
    assert_eq!([set(" Answer in Welsh. ").await, set(&"x".repeat(8001)).await], [200, 413]);
    let chat = app.new_chat().await;
    assert!(text_of(&chat.turn(&app, "one").await).ends_with("Answer in Welsh."));
    assert_eq!(text_of(&chat.turn(&app, "two").await), "You said: two");
    let other = Chat::of(&app.post("/api/threads", json!({"agent": "test"})).await);
    other.turn(&app, "hello").await;
    assert!(last_sent(&app).contains("Answer in Welsh."));
    let member = app.member("Member", &[]).await;
    member.new_chat().await.turn(&member, "hello").await;
    assert!(!last_sent(&app).contains("Welsh"));
    set("").await;
    assert!(text_of(&chat.turn(&app, "three").await).contains("withdrawn"));
}

#[tokio::test]
async fn a_thread_changes_its_model_and_pays_that_ones_price() {
    let config = "default_agent = \"many\"\n[agents.many]\nkind = \"openai-compatible\"\nbase_url = \"{model}/v1\"\n\
        model = \"small\"\nmodels = [\"large\"]\n[credits.models]\nmany = { input = 0, output = 0 }\nlarge = { input = 0, output = 1_000_000 }";
    let app = App::new().await.with(config).started().await;
    let chat = app.new_chat().await;
    assert_eq!(chat.turn(&app, "one").await["ending"]["model"], "small");
    let set =
        async |value| app.call(Method::PATCH, &chat.path("/agent"), json!({"id": "model", "value": value})).await.0;
    assert_eq!([set("unlisted").await, set("large").await], [400, 200]);
    assert_eq!(chat.turn(&app, "two").await["ending"]["model"], "large");
    assert!(app.model.requests()[1].body["model"] == "large" && last_sent(&app).contains("one"));
    assert_eq!(app.get(&chat.path("/cost")).await["credits"], 5.0);
    let fork = app.post(&chat.path("/fork"), json!({"messageId": chat.last_message(&app).await["id"]})).await;
    assert_eq!(Chat::of(&fork).turn(&app, "on").await["ending"]["model"], "large");
    assert_eq!(app.new_chat().await.turn(&app, "three").await["ending"]["model"], "small");
}

#[tokio::test]
async fn only_the_owner_is_offered_all_the_models_of_a_key() {
    let app = App::start().await;
    app.model.offer_models(&["a", "b"]);
    let new = json!({"kind": "openai-compatible", "baseUrl": format!("{}/v1", app.model.url()), "model": "b"});
    let agent = app.post("/api/agents", new).await["id"].take();
    let options = async |person: &App| {
        let chat = Chat::of(&person.post("/api/threads", json!({"agent": agent})).await);
        person.get(&chat.path("/agent")).await["options"][0].clone()
    };
    assert_eq!(column(&options(&app).await["choices"], "value"), ["b", "a"]);
    assert_eq!(options(&app.member("Member", &[]).await).await, Value::Null);
}
