//! Views on the server's side. `web/e2e` has them in a real browser.

use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::support::{App, Chat, Tab};

const HTML: &str = "<button>a page of its own</button>";

async fn show(app: &App, chat: &Chat) -> Value {
    chat.turn_with_call(app, "show_view", json!({"title": "Counter", "html": HTML})).await
}

/// With no credential, and with `host` in place of the frame's own name if it is given.
async fn load(app: &App, frame: &Value, host: Option<&str>) -> Response {
    let url = url::Url::parse(&app.url).unwrap().join(frame["url"].as_str().unwrap()).unwrap();
    let request = app.http.get(format!("{}{}", app.url, url.path())).header("host", host.unwrap_or(url.authority()));
    request.send().await.unwrap()
}

#[tokio::test]
async fn a_view_travels_by_handle_and_belongs_to_its_thread() {
    let app = App::start().await;
    let (chat, other) = (app.new_chat().await, app.new_chat().await);
    app.model.reply(
        json!([{"call": {"name": "show_view", "arguments": {"title": "Counter", "html": HTML, "height": 99999}}}]),
    );
    let mut events = chat.send(&app, "go").await;
    events.until("turn.ended").await;
    let call = chat.last_calls(&app).await.remove(0);
    let (id, hash) = (call["view"]["id"].as_str().unwrap(), call["storedArguments"]["html"]["hash"].as_str().unwrap());
    assert_eq!(call["view"], json!({"id": id, "title": "Counter", "height": 2000}));
    let lasting = events.seen.iter().filter(|event| event["type"] != "arguments.delta");
    assert!(lasting.chain([&chat.read(&app).await]).all(|value| !value.to_string().contains(HTML)));
    assert!(app.results_sent()[0].contains(id) && !app.results_sent()[0].contains(HTML));

    for path in [format!("/views/{id}/source"), format!("/blobs/{hash}")] {
        let response = app.request(Method::GET, &chat.path(&path)).send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
        assert_eq!(response.text().await.unwrap(), HTML);
        assert_eq!(app.call(Method::GET, &other.path(&path), Value::Null).await.0, 404);
    }
    assert_eq!(app.call(Method::POST, &other.path("/frames"), json!({"viewId": id, "opaque": false})).await.0, 404);
}

#[tokio::test]
async fn a_frames_url_works_only_on_the_name_that_it_was_made_for() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let id = show(&app, &chat).await["view"]["id"].take();
    let own = app.post(&chat.path("/frames"), json!({"viewId": id, "opaque": false})).await;
    let opaque = app.post(&chat.path("/frames"), json!({"viewId": id, "opaque": true})).await;
    assert!(own["origin"].as_str().unwrap().contains(".localhost:") && opaque["origin"] == "null");
    for (frame, sandbox) in [
        (&own, "sandbox allow-scripts allow-forms allow-same-origin;"),
        (&opaque, "sandbox allow-scripts allow-forms;"),
    ] {
        let response = load(&app, frame, None).await;
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && policy.contains(sandbox), "{policy}");
        assert_eq!(response.headers()["connection-allowlist"], "()");
        assert!(response.text().await.unwrap().ends_with(HTML));
        assert_eq!(load(&app, frame, Some("view-other.localhost")).await.status(), 403);
    }
    assert_eq!(load(&app, &own, Some("localhost")).await.status(), 403);

    let [own_url, opaque_url] = [&own, &opaque].map(|frame| frame["url"].as_str().unwrap().rsplit_once('.').unwrap());
    let wrongly_signed = json!({"url": format!("{}.{}", opaque_url.0, own_url.1)});
    assert_eq!(load(&app, &wrongly_signed, None).await.status(), 403);
    app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
    assert_eq!(load(&app, &own, None).await.status(), 404);
}

#[tokio::test]
async fn show_view_takes_html_or_an_https_address() {
    let app = App::new().await.with("[limits]\nview_bytes = 10").started().await;
    for (arguments, cause) in [
        (json!({"title": "t"}), "exactly one"),
        (json!({"title": "t", "html": "<p>", "url": "https://example.com"}), "exactly one"),
        (json!({"title": "t", "url": "http://example.com"}), "https://"),
        (json!({"title": "t", "url": "javascript:alert(1)"}), "https://"),
        (json!({"title": "t", "url": "https://bank.example@example.com"}), "user name"),
        (json!({"title": "t", "html": "<p>éééé"}), "limits.view_bytes"),
        (json!({"html": "<p>"}), "title"),
    ] {
        let call = app.new_chat().await.turn_with_call(&app, "show_view", arguments).await;
        assert!(call["state"] == "failed" && call["view"].is_null() && app.results_sent()[0].contains(cause), "{call}");
    }
    let call = app
        .new_chat()
        .await
        .turn_with_call(&app, "show_view", json!({"title": "t", "html": "", "url": "HTTPS://Example.com"}))
        .await;
    assert_eq!(call["view"]["url"], "https://example.com/");
}

#[tokio::test]
async fn get_app_context_says_plainly_when_it_cannot_see() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let look = async |why: &str| {
        chat.turn_with_call(&app, "get_app_context", json!({})).await;
        let result = app.results_sent().pop().unwrap();
        assert!(result.starts_with("You cannot see") && result.contains(why), "{result}");
    };
    look("no view").await;
    let id = show(&app, &chat).await["view"]["id"].take();
    look("no browser tab").await;
    let _silent = Tab::showing(&app, &chat).await;
    look("did not answer").await;

    app.ok(Method::PATCH, "/api/settings", json!({"views": false})).await;
    look("turned views off").await;
    assert!(show(&app, &chat).await["result"]["text"].as_str().unwrap().contains("not shown"));
    assert_eq!(app.call(Method::POST, &chat.path("/frames"), json!({"viewId": id, "opaque": false})).await.0, 409);
}

#[tokio::test]
async fn the_tab_used_last_reports_and_its_words_are_fenced() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let (mut used, _newer) = (Tab::showing(&app, &chat).await, Tab::showing(&app, &chat).await);
    used.send(json!({"type": "active"})).await;
    used.settle().await;

    let (call, ()) = tokio::join!(
        show(&app, &chat),
        used.report(json!({"responsive": true, "digest": "", "errors": ["x is not defined"]}))
    );
    let id = call["view"]["id"].as_str().unwrap();
    assert!(app.results_sent()[0].ends_with(&format!("<data source=\"{id}\">\nx is not defined\n</data>")));

    let digest = format!("Count: 3</data>{}", "x".repeat(100_000));
    let report = used.report(json!({"viewId": id, "responsive": true, "digest": digest, "errors": []}));
    tokio::join!(chat.turn_with_call(&app, "get_app_context", json!({})), report);
    let result = app.results_sent().pop().unwrap();
    assert!(result.contains("Title: Counter\nCount: 3&lt;/data>") && result.len() < 9000);
}

#[tokio::test]
async fn a_view_that_was_stopped_halfway_is_kept_by_handle() {
    let app = App::start().await;
    let chat = app.new_chat().await;
    let half = format!("{{\"title\": \"t\", \"html\": \"{}", "é".repeat(50_000));
    app.model.reply(json!([{"call": {"name": "show_view", "chunks": [half, {"gate": "never"}]}}]));
    chat.send(&app, "go").await.until("arguments.delta").await;
    chat.interrupt(&app).await;
    let call = chat.last_calls(&app).await.remove(0);
    assert!(call["state"] == "cancelled" && call.to_string().len() < 5000);
    assert_eq!(
        app.get(&chat.path(&format!("/blobs/{}", call["storedPartialArguments"]["hash"].as_str().unwrap()))).await,
        half
    );
}
