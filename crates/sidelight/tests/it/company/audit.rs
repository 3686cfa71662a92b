//! The audit log.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    mcp_endpoint,
    support::{App, Device, Kit, Shop, ShownApp, column, word},
};

#[tokio::test]
async fn it_says_who_ran_and_approved_what_and_outlasts_the_thread() {
    let kit = Kit::remote(&[]).await;
    for app in [App::new().await, App::new().await.on_postgres().await] {
        let app = app.with(&format!("[mcp.kit]\n{}", kit.settings)).started().await;
        let member = app.member("Member", &[]).await;
        let (chat, script) = (member.new_chat().await, member.with_token(&["approve"]).await);
        for (answerer, decision, text) in [(&script, "allow", "100% nul\0"), (&member, "deny", "other")] {
            app.model.reply(json!([{"call": {"name": "kit_echo", "arguments": {"text": text}}}]));
            let mut events = chat.send(&member, "go").await;
            answerer.answer(&events.ask().await, json!({"decision": decision})).await;
            events.until("turn.ended").await;
        }
        member.ok(Method::DELETE, &chat.path(""), Value::Null).await;

        let (calls, answers) = (app.audit("action=call").await, app.audit("action=answer").await);
        assert_eq!(column(&calls, "outcome"), ["done", "denied"]);
        assert_eq!(column(&answers, "surface"), ["token:Script", "browser"]);
        for entry in [&calls[0], &answers[0]] {
            let fields = ["personName", "subject", "agent", "threadId"].map(|field| word(&entry[field]));
            assert_eq!(fields, ["Member", "kit.echo", "test", &chat.id]);
            assert_eq!(entry["details"]["arguments"], json!({"text": "100% nul\0"}));
        }
        let at = calls[0]["at"].as_i64().unwrap();
        for (query, count) in [
            (format!("threadId={}", chat.id), 4),
            ("agent=test&q=100%25".into(), 2),
            ("q=1_0".into(), 0),
            (format!("person={}&action=invited", app.person_id().await), 1),
            (format!("action=call&from={}", at + 1), 1),
            (format!("action=call&to={at}"), 0),
        ] {
            assert_eq!(app.audit(&query).await.as_array().unwrap().len(), count, "{query}");
        }
        let (mut paged, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(from) = cursor {
            let page = app.get(&format!("/api/admin/audit?limit=2&cursor={from}")).await;
            paged.extend(column(&page["entries"], "id"));
            cursor = page["nextCursor"].as_str().map(str::to_owned);
        }
        paged.reverse();
        assert_eq!(paged, column(&app.audit("").await, "id"));
    }
}

#[tokio::test]
async fn each_way_of_calling_has_its_surface() {
    let (app, _shop) = Shop::serve("[policy]\nallow = [\"*\"]").await;
    let mut shown = ShownApp::open(&app).await;
    shown.request("tools/call", json!({"name": "buy"})).await;
    shown.request("resources/read", json!({"uri": "ui://shop/page"})).await;
    let mut events = shown.chat.follow(&app).await;
    app.post(&shown.chat.path("/calls"), json!({"name": "shop.refund", "arguments": {}})).await;
    events.until("turn.ended").await;
    mcp_endpoint::call(&app, &mcp_endpoint::mint(&app, "Editor").await.0, "shop_refund", json!({})).await;
    let frame = format!("app:{}", shown.view_id);
    assert_eq!(column(&app.audit("action=call").await, "surface"), ["agent", &frame, "chat", "mcp"]);
    assert_eq!(column(&app.audit("action=read").await, "surface"), [frame]);
}

#[tokio::test]
async fn sign_ins_tokens_and_changes_are_there_without_their_secrets_and_export_safely() {
    let app = App::start().await;
    app.status_of("/login?token=wrong").await;
    let member = app.member("=HYPERLINK(\"a\",\"é\")", &[]).await;
    let (id, script) = (member.person_id().await, member.with_token(&["read"]).await);
    let device = Device::pair(&member, "Laptop").await;
    member.post("/api/allowances", json!({"site": "example.com"})).await;
    member.post("/api/logout", Value::Null).await;
    app.change_person(&id, json!({"disabled": true})).await;
    let entries = app.audit("").await;
    let actions =
        ["signIn", "invited", "signIn", "tokenMinted", "browserPaired", "allowed", "signOut", "personChanged"];
    assert_eq!(
        (column(&entries, "action"), &entries[0]["outcome"]),
        (actions.map(Value::from).into(), &json!("failed"))
    );
    assert!([&script.credential.1[7..], &device.credential].iter().all(|secret| !entries.to_string().contains(secret)));

    let export = async |format: &str| {
        let request = app.request(Method::GET, &format!("/api/admin/audit/export?person={id}&format={format}"));
        request.send().await.unwrap().bytes().await.unwrap()
    };
    let lines = String::from_utf8(export("jsonl").await.into()).unwrap();
    let lines: Vec<Value> = lines.lines().rev().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines, entries.as_array().unwrap()[2..7]);
    let table = export("csv").await;
    let rows: Vec<_> = csv::Reader::from_reader(&*table).into_records().map(Result::unwrap).collect();
    assert!(table.starts_with("\u{feff}".as_bytes()) && rows.len() == 5);
    assert_eq!(&rows[0][2], "'=HYPERLINK(\"a\",\"é\")");
    assert_eq!(column(&app.audit("action=auditExported").await, "subject"), ["jsonl", "csv"]);
}
