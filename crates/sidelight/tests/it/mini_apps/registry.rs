use reqwest::Method;
use serde_json::{Value, json};

use super::{PLAN, chat_beside_plan};
use crate::support::{App, TOKEN, Tab};

fn ids(list: &Value, key: &str) -> Vec<Value> {
    list[key].as_array().unwrap().iter().map(|entry| entry["id"].clone()).collect()
}

#[tokio::test]
async fn changes_apply_without_a_restart_and_a_broken_file_changes_nothing() {
    let app = App::new().await.with(PLAN).started().await;
    let chat = chat_beside_plan(&app).await;
    let mut tab = Tab::showing(&app, &chat).await;
    let mut after = async |text: &str| {
        app.configure(text);
        tab.until("refresh").await;
        app.get("/api/apps").await
    };
    let list = after("[apps.crm]\nurl = \"https://crm.example.com\"\n[apps.bad]\nurl = \"javascript:1\"").await;
    assert_eq!((ids(&list, "apps"), ids(&list, "problems")), (vec![json!("crm"), json!("sample")], vec![json!("bad")]));
    let list = after("[apps.crm").await;
    assert!(
        ids(&list, "apps").len() == 2 && list["problems"][1]["message"].as_str().unwrap().contains("line 1"),
        "{list}"
    );
    assert_eq!(after("sample_app = false").await, json!({"apps": [], "problems": []}));

    assert_eq!(chat.read(&app).await["appId"], "plan");
    chat.turn_with_call(&app, "get_app_context", json!({})).await;
    assert!(app.results_sent()[0].contains("has been removed"));
    assert_eq!(app.call(Method::POST, "/api/threads", json!({"appId": "plan"})).await.0, 404);
}

#[tokio::test]
async fn a_thread_keeps_its_app_on_both_databases() {
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let mut app = app.with(PLAN).started().await;
        let (chat, _other) = (chat_beside_plan(&app).await, app.new_chat().await);
        let mut tab = Tab::showing(&app, &chat).await;
        for name in ["first", "second"] {
            let tools = json!([{"name": name, "description": "d\0"}]);
            tab.send(json!({"type": "miniAppOffer", "threadId": chat.id, "surfaceId": "app:plan:1", "tools": tools}))
                .await;
        }
        tab.settle().await;
        chat.turn(&app, "one").await;
        app.restart().await;
        let list = app.get("/api/threads?appId=plan").await;
        assert!(ids(&list, "threads") == [json!(chat.id)] && list["threads"][0]["appId"] == "plan");
        chat.turn(&app, "two").await;
        assert!(app.tools_sent().contains(&"plan_second".into()) && chat.read(&app).await["appId"] == "plan");
        app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
    }
}

#[tokio::test]
async fn strangers_learn_no_app_and_nobody_a_secret() {
    let secret = "s".repeat(32);
    let app = App::new().await.with(&format!("{PLAN}secret = \"{secret}\"")).started().await;
    assert!(!app.get("/api/apps").await.to_string().contains(&secret));
    for (token, is_told) in [(TOKEN, true), ("wrong", false)] {
        let page = app.http.get(format!("{}/apps/plan", app.url)).bearer_auth(token).send().await.unwrap();
        let policy = page.headers()["content-security-policy"].to_str().unwrap().to_owned();
        let texts = [policy, page.text().await.unwrap()];
        assert_eq!(texts.map(|text| text.contains("http://plan.localhost:1")), [is_told; 2]);
    }
}

#[tokio::test]
async fn an_app_and_a_server_never_share_an_id() {
    let others = "[mcp.Plan]\nurl = \"http://127.0.0.1:1/mcp\"\ndisabled = true\n[apps.sidelight]\nurl = \"http://a.localhost\"\n\
                  [apps.crm]\nurl = \"http://b.localhost\"";
    let app = App::new().await.with(&format!("{PLAN}{others}")).started().await;
    assert_eq!(ids(&app.get("/api/apps").await, "problems"), ["plan", "sidelight"]);
    app.post("/api/connections", json!({"name": "crm", "url": format!("{}/mcp", app.model.url())})).await;
    let connections = ids(&app.get("/api/connections").await, "connections");
    assert!(connections.len() == 2 && !connections.contains(&json!("crm")), "{connections:?}");
}

#[tokio::test]
async fn the_sample_is_served_on_its_own_name_and_only_for_the_chat() {
    let app = App::start().await;
    let status = async |name: &str, host: &str| {
        let request = app.http.get(format!("{}/frames/sample?host={host}", app.url));
        request.header("host", name).send().await.unwrap().status()
    };
    assert_eq!(status("sample.localhost", &app.url).await, 200);
    assert_eq!(status("sample.localhost", "https://other.example").await, 404);
    assert_eq!(status("localhost", &app.url).await, 404);

    let app = App::new().await.with("public_url = \"https://chat.example.com\"").started().await;
    assert!(app.get("/api/apps").await["apps"][0]["unavailable"].as_str().unwrap().contains("sandbox_domain"));
}
