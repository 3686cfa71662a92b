//! `/mcp` and its tokens. `web/e2e` tries it with the official SDK.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Chat, Notes, TOKEN, eventually, until_ended};

pub async fn rpc(app: &App, token: &str, method: &str, params: Value) -> (u16, Value) {
    let request = app
        .http
        .post(format!("{}/mcp", app.url))
        .bearer_auth(token)
        .header("accept", "application/json, text/event-stream");
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let response = eventually("/mcp", request.json(&body).send()).await.unwrap();
    (response.status().as_u16(), response.json::<Value>().await.unwrap_or_default()["result"].take())
}

pub async fn call(app: &App, token: &str, name: &str, arguments: Value) -> String {
    let (_, result) = rpc(app, token, "tools/call", json!({"name": name, "arguments": arguments})).await;
    result["content"][0]["text"].as_str().unwrap().to_owned()
}

pub async fn mint(app: &App, name: &str) -> (String, Chat) {
    let minted = app.post("/api/mcp-tokens", json!({"name": name})).await;
    (minted["token"].as_str().unwrap().into(), Chat { id: minted["threadId"].as_str().unwrap().into() })
}

#[tokio::test]
async fn an_outside_client_shows_views_in_its_standing_thread_on_both_stores() {
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let mut app = app.started().await;
        let (token, chat) = mint(&app, "Editor").await;
        app.restart().await;
        call(&app, &token, "show_view", json!({"title": "Map", "html": "<p>"})).await;
        let message = chat.last_message(&app).await;
        assert!(message["guest"] == "Editor" && message["parts"][0]["view"]["title"] == "Map", "{message}");
        assert!(!app.has_stored(&token) && !app.get("/api/mcp-tokens").await.to_string().contains(&token));

        app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
        let list = || rpc(&app, &token, "tools/list", json!({}));
        assert!(futures::future::join_all([list(), list(), list()]).await.iter().all(|(status, _)| *status == 200));
        let threads = app.get("/api/threads").await["threads"].take();
        assert_eq!(threads.as_array().unwrap().len(), 1);
        assert_eq!(app.get("/api/mcp-tokens").await["tokens"][0]["threadId"], threads[0]["id"]);
    }
}

#[tokio::test]
async fn a_token_works_only_at_mcp_cannot_answer_and_takes_its_open_calls_with_it() {
    let (app, notes) = Notes::default().serve("").await;
    let (token, chat) = mint(&app, "Editor").await;
    for other in ["", "wrong", TOKEN] {
        assert_eq!(rpc(&app, other, "tools/list", json!({})).await.0, 401);
    }
    let foreign = app.http.post(format!("{}/mcp", app.url)).bearer_auth(&token).header("origin", "https://example.com");
    assert_eq!(foreign.send().await.unwrap().status(), 403);

    let mut events = chat.follow(&app).await;
    let person = async {
        let ask = events.ask().await;
        assert_eq!(ask["requester"], "Editor");
        let answer = format!("/api/asks/{}/answer", ask["id"].as_str().unwrap());
        for (method, path) in
            [(Method::POST, &*answer), (Method::GET, &chat.path("")), (Method::POST, "/api/mcp-tokens")]
        {
            let request = app.http.request(method, format!("{}{path}", app.url)).bearer_auth(&token);
            assert_eq!(request.json(&json!({"decision": "allow"})).send().await.unwrap().status(), 401);
        }
        let id = app.get("/api/mcp-tokens").await["tokens"][0]["id"].take();
        app.ok(Method::DELETE, &format!("/api/mcp-tokens/{}", id.as_str().unwrap()), Value::Null).await;
        assert_eq!(app.answer(&ask, json!({"decision": "allow"})).await.0, 409);
    };
    let (result, ()) = tokio::join!(call(&app, &token, "notes_add", json!({"text": "milk"})), person);
    assert!(result.starts_with("Not run") && notes.added().is_empty(), "{result}");
    assert_eq!(rpc(&app, &token, "tools/list", json!({})).await.0, 401);
}

#[tokio::test]
async fn a_call_that_waits_for_a_person_holds_up_no_other() {
    let (app, notes) = Notes::default().serve("[limits]\npending_seconds = 1").await;
    let (token, chat) = mint(&app, "Editor").await;
    let pending = call(&app, &token, "notes_add", json!({"text": "milk"})).await;
    assert!(call(&app, &token, "find_tools", json!({"query": "notes"})).await.contains("notes_add"));
    app.answer(&chat.read(&app).await["asks"][0], json!({"decision": "allow"})).await;
    let wait = json!({"id": pending.split('"').nth(3).unwrap()});
    assert!(call(&app, &token, "wait_for_call", wait).await.contains("add ran"));
    assert_eq!(notes.added(), ["milk"]);
}

#[tokio::test]
async fn one_threads_token_reaches_nothing_of_another_and_ends_with_its_process() {
    let app = App::with_coder("[limits]\nresult_chars_for_model = 400\npending_seconds = 1").await;
    let (mine, theirs) = (app.new_chat().await, app.new_chat().await);
    let pid = mine.pids(&app).await.remove(0);
    theirs.turn(&app, "hi").await;
    let tokens: Vec<String> = app
        .heard("session/new")
        .iter()
        .map(|new| new["mcpServers"][0]["headers"][0]["value"].as_str().unwrap().replace("Bearer ", ""))
        .collect();
    let (my_token, their_token) = (&tokens[0], &tokens[1]);

    let parts = |text: &str| json!({"id": "shared", "parts": [{"kind": "text", "text": text}]});
    call(&app, their_token, "show_parts", parts("theirs")).await;
    let cut = call(&app, their_token, "find_tools", json!({})).await;
    let page = json!({"handle": cut.split("\"handle\":\"").nth(1).unwrap().split('"').next().unwrap()});
    assert!(call(&app, their_token, "read_result", page.clone()).await.contains("Tools found"));
    let question = json!({"kind": "input", "title": "Their secret?"});
    let pending = call(&app, their_token, "ask_user", question.clone()).await;
    let before = theirs.read(&app).await;

    assert_eq!(call(&app, my_token, "read_result", page).await, "This thread has no result with that handle.");
    let wait = json!({"id": pending.split('"').nth(3).unwrap()});
    assert!(call(&app, my_token, "wait_for_call", wait).await.starts_with("No pending call"));
    call(&app, my_token, "show_parts", parts("mine")).await;
    assert_ne!(call(&app, my_token, "ask_user", question).await, pending);
    assert_eq!(theirs.read(&app).await, before);
    assert_eq!(mine.read(&app).await["asks"].as_array().unwrap().len(), 1);
    assert_eq!(
        app.http.get(format!("{}{}", app.url, theirs.path(""))).bearer_auth(my_token).send().await.unwrap().status(),
        401
    );

    mine.interrupt(&app).await;
    mine.script(&app, json!([{"exit": 0}])).await;
    until_ended(&pid).await;
    assert_eq!(rpc(&app, my_token, "tools/list", json!({})).await.0, 401);
}

#[tokio::test]
async fn an_outside_clients_button_sends_only_the_words_on_it() {
    let app = App::start().await;
    let (token, chat) = mint(&app, "Editor").await;
    let button = json!({"kind": "button", "label": "More", "action": "delete it all", "data": "now"});
    call(&app, &token, "show_parts", json!({"parts": [button]})).await;
    let (message, mut events) = (chat.last_message(&app).await, chat.follow(&app).await);
    assert_eq!(chat.press(&app, &message, "More").await, 204);
    while events.until("turn.started").await["message"]["guest"].is_string() {}
    assert_eq!(chat.read(&app).await["messages"][1]["parts"][0]["text"], "I pressed “More”.");
}
