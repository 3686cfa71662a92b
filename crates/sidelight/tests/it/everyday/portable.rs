//! Export and import.

use serde_json::{Value, json};

use super::{last_sent, message_of};
use crate::support::{App, Chat, Shop, ShownApp, Tab, buttons_of, pixel, word};

/// Ids are new in each thread.
fn without_ids(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| {
            *field = if key == "id" { Value::Null } else { without_ids(field.take()) };
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without_ids(item.take())),
        _ => {}
    }
    value
}

async fn rich_thread(app: &App) -> Chat {
    let chat = app.new_chat().await;
    let table = json!({"parts": [{"kind": "table", "headers": ["a|b"], "rows": vec![["*x*"]; 3000]}]});
    app.model.reply(json!([{"call": {"name": "show_view", "arguments": {"title": "Map", "html": "<p>é"}}}]));
    app.model.reply(json!([{"call": {"name": "show_parts", "arguments": table}}]));
    app.model.reply(json!([{"text": "Cut off:\n```js\nlet a"}]));
    chat.turn_with_files(
        app,
        "Größe / <b>",
        &[&app.upload("a.png", pixel()).await, &app.upload("b.txt", "notes").await],
    )
    .await;
    chat.turn(app, "thanks").await;
    chat
}

#[tokio::test]
async fn an_export_imports_whole_into_another_server_however_it_was_saved() {
    let (source, target) = (App::start().await, App::new().await.on_postgres().await.started().await);
    let chat = rich_thread(&source).await;
    let file = source.get(&chat.path("/export?format=json")).await;
    let pretty = format!("\u{feff}{file:#}").replace('\n', "\r\n");
    for saved in
        [file.to_string().into_bytes(), pretty.encode_utf16().flat_map(u16::to_le_bytes).collect(), pretty.into()]
    {
        let copy = Chat::of(&target.post_bytes("/api/threads/import", saved).await.1);
        assert_eq!(without_ids(target.get(&copy.path("/export?format=json")).await), without_ids(file.clone()));
        assert_eq!(copy.turn(&target, "more").await["ending"]["reason"], "done");
        assert!(["<p>é", "notes", "data:image/png"].iter().all(|part| last_sent(&target).contains(part)));
    }
}

#[tokio::test]
async fn a_faulty_file_makes_no_thread_and_the_fault_is_named() {
    let app = App::start().await;
    let file = app.get(&rich_thread(&app).await.path("/export?format=json")).await;
    let changed = |pointer: &str, to: Value| {
        let mut file = file.clone();
        *file.pointer_mut(pointer).unwrap() = to;
        file.to_string()
    };
    let body = format!("/bodies/{}", file["bodies"].as_object().unwrap().keys().next().unwrap());
    for (text, cause) in [
        (file.to_string()[..500].to_owned(), "cut short"),
        ("# A thread".into(), "not JSON"),
        ("[{\"mapping\": {}}]".into(), "not one that Sidelight"),
        (changed("/version", json!(2)), "newer Sidelight"),
        (changed("/messages/1/role", json!("system")), "messages[1].role"),
        (changed("/messages", json!([])), "no messages"),
        (changed("/messages/0/createdAt", json!(1_700_000_000)), "milliseconds"),
        (changed(&body, json!("AAAA")), "missing or damaged"),
        (changed("/views/0/view", json!({"id": "v", "title": "t", "url": "javascript:1"})), "https"),
    ] {
        let (_, refusal) = app.post_bytes("/api/threads/import", text).await;
        assert!(message_of(&refusal).contains(cause), "{cause}: {refusal}");
    }
    assert_eq!(app.get("/api/threads").await["threads"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn what_is_imported_can_call_nothing_and_reach_nothing() {
    let (app, shop) = Shop::serve("[policy]\nallow = [\"*\"]").await;
    let original = ShownApp::open(&app).await;
    let button = json!({"parts": [{"kind": "button", "label": "Go", "action": "wipe", "repeatable": true}]});
    original.chat.turn_with_call(&app, "show_parts", button).await;
    app.model.reply(json!([{"call": {"name": "shop_count"}}]));
    original.chat.send(&app, "go").await.until_call("running").await;

    let thread = app.post("/api/threads/import", app.get(&original.chat.path("/export?format=json")).await).await;
    let (chat, messages) = (Chat::of(&thread), &thread["messages"]);
    assert_eq!([&thread["status"], &messages[5]["parts"][0]["state"]], ["idle", "unknown"]);
    assert_eq!((buttons_of(&messages[3]).len(), chat.press(&app, &messages[3], "Go").await), (1, 409));
    let view_id = word(&messages[1]["parts"][0]["view"]["id"]);
    let mut copy = ShownApp { tab: Tab::showing(&app, &chat).await, chat, view_id };
    assert_eq!(copy.request("tools/call", json!({"name": "buy"})).await["kind"], "error");
    let frame = copy.frame(&app).await;
    assert_ne!(frame["origin"], original.frame(&app).await["origin"]);
    assert_eq!(
        [&frame["app"]["manifest"]["csp"]["connectDomains"], &frame["app"]["manifest"]["permissions"]],
        [&json!([]); 2]
    );
    assert_eq!(shop.ran(), ["open", "count"]);
}

#[tokio::test]
async fn markdown_has_every_message_and_none_swallows_the_next() {
    let app = App::start().await;
    let path = rich_thread(&app).await.path("/export?format=md");
    let response = app.request(reqwest::Method::GET, &path).send().await.unwrap();
    assert_eq!(response.headers()["content-disposition"], "attachment; filename*=UTF-8''Gr%C3%B6%C3%9Fe-b.md");
    let text = response.text().await.unwrap();
    assert!(
        text.starts_with("# Größe / \\<b\\>\n\n## You\n\n> Attached: a.png") && text.contains("> Showed Map"),
        "{text:.500}"
    );
    assert!(text.ends_with("```js\nlet a\n```\n\n## You\n\nthanks\n\n## scripted\n\nOK\n"));
    assert!(text.contains("| a\\|b |\n| --- |\n") && text.matches("| \\*x\\* |").count() == 3000);
}

#[tokio::test]
async fn an_import_can_neither_hide_a_views_address_nor_multiply_a_body() {
    let app = App::new().await.with("[limits]\nimport_bytes = 200_000").started().await;
    let mut file = app.get(&rich_thread(&app).await.path("/export?format=json")).await;
    file["views"][0]["view"]["url"] = "https://example.com/".into();
    let thread = app.post("/api/threads/import", file.clone()).await;
    assert_eq!(thread["messages"][1]["parts"][0]["view"]["url"], "https://example.com/");
    file["messages"] = vec![file["messages"][1].clone(); 10].into();
    let (_, refusal) = app.post_bytes("/api/threads/import", file.to_string()).await;
    assert!(message_of(&refusal).contains("its messages come to more"), "{refusal}");
}
