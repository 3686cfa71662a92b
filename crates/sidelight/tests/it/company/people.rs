//! Invitations, roles, tokens, disabling and rate limits.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::{
    mcp_endpoint,
    support::{App, Device, Tab, acp_section, column, until_ended, until_true, word},
};

#[tokio::test]
async fn a_link_signs_in_once_and_a_new_one_replaces_it() {
    for app in [App::start().await, App::new().await.on_postgres().await.started().await] {
        let first = app.post("/api/admin/people", json!({"name": "  Sales\n lead ", "email": " a@example.com"})).await;
        let id = word(&first["person"]["id"]);
        let second = app.post(&format!("/api/admin/people/{id}/link"), Value::Null).await;
        assert!(app.accept(&first).await.is_none());
        let browsers = futures::future::join_all([(); 4].map(|()| app.accept(&second))).await;
        let browsers: Vec<App> = browsers.into_iter().flatten().collect();
        assert_eq!(browsers.len(), 1);
        let session = browsers[0].get("/api/session").await;
        assert_eq!([&session["person"]["name"], &session["person"]["role"]], ["Sales lead", "member"]);
        assert!(session["configFile"].is_null() && !app.has_stored(word(&second["url"]).rsplit('#').next().unwrap()));

        let phone = app.accept(&browsers[0].post("/api/login/link", Value::Null).await).await.unwrap();
        assert_eq!(phone.person_id().await, id);
        for bad in
            [json!({"name": " "}), json!({"name": "n", "email": "no address"}), json!({"name": "n", "groups": [""]})]
        {
            assert_eq!(app.call(Method::POST, "/api/admin/people", bad).await.0, 400);
        }
        assert_eq!(column(&app.get("/api/admin/people").await["people"], "origin"), ["owner", "invitation"]);
    }
}

#[tokio::test]
async fn a_role_counts_at_once_and_no_admin_locks_the_owner_or_themselves_out() {
    let app = App::start().await;
    let member = app.member("Member", &[]).await;
    let id = member.person_id().await;
    assert_eq!([member.status_of("/api/admin/people").await, member.status_of("/metrics").await], [403, 401]);
    app.change_person(&id, json!({"role": "admin"})).await;
    assert_eq!(member.status_of("/api/admin/people").await, 200);
    for id in [&id, &app.person_id().await] {
        for patch in [json!({"disabled": true}), json!({"role": "member"})] {
            assert_eq!(member.change_person(id, patch).await.0, 400);
        }
    }
    let owners_link = format!("/api/admin/people/{}/link", app.person_id().await);
    assert_eq!(member.call(Method::POST, &owners_link, Value::Null).await.0, 400);
}

#[tokio::test]
async fn revoking_a_token_ends_its_streams_and_no_others() {
    let app = App::start().await;
    let member = app.member("Member", &[]).await;
    let (script, chat) = (member.with_token(&["read", "send"]).await, member.new_chat().await);
    let (mut events, mut socket) = (chat.follow(&script).await, Tab::showing(&script, &chat).await);
    let mut own_tab = Tab::showing(&member, &chat).await;
    let token = member.get("/api/tokens").await["tokens"][0].take();
    assert!(token["usedAt"].is_i64() && !app.has_stored(&script.credential.1[7..]), "{token}");
    member.ok(Method::DELETE, &format!("/api/tokens/{}", word(&token["id"])), Value::Null).await;
    socket.until_closed().await;
    assert_eq!((events.next().await, script.status_of("/api/threads").await), (None, 401));
    own_tab.settle().await;
}

#[tokio::test]
async fn disabling_ends_sessions_sockets_devices_tokens_turns_and_processes() {
    let app = App::new()
        .await
        .with(&format!("default_agent = \"coder\"\n{}", acp_section("owner_only = false")))
        .started()
        .await;
    let (member, bystander) = (app.member("Member", &[]).await, app.member("Bystander", &[]).await);
    let (id, chat, script) = (member.person_id().await, member.new_chat().await, member.with_token(&["read"]).await);
    let (mcp_token, _) = mcp_endpoint::mint(&member, "Editor").await;
    let (mut device, mut tab) = (Device::pair(&member, "Laptop").await, Tab::showing(&member, &chat).await);
    let code = member.post("/api/devices/pairing", Value::Null).await["code"].take();
    let link = member.post("/api/login/link", Value::Null).await;
    let pids = chat.pids(&member).await;
    let mut events = chat.start_script(&member, json!([{"text": "working"}, {"gate": "never"}])).await;
    events.until("text.delta").await;
    member.post(&chat.path("/messages"), json!({"text": "queued"})).await;
    let mut other_tab = Tab::showing(&bystander, &bystander.new_chat().await).await;

    assert_eq!(app.change_person(&id, json!({"disabled": true})).await.0, 200);
    tab.until_closed().await;
    device.socket.until_closed().await;
    while events.next().await.is_some() {}
    for pid in &pids {
        until_ended(pid).await;
    }
    other_tab.settle().await;

    // Enabling gives none of it back.
    for disabled in [true, false] {
        app.change_person(&id, json!({"disabled": disabled})).await;
        assert_eq!([member.status_of("/api/session").await, script.status_of("/api/session").await], [401, 401]);
        assert_eq!(mcp_endpoint::rpc(&app, &mcp_token, "tools/list", json!({})).await.0, 401);
        assert!(app.accept(&link).await.is_none());
        let settings = json!({"name": "Laptop", "paused": false});
        let auth = json!({"type": "auth", "credential": device.credential, "settings": settings, "running": []});
        for first in [auth, json!({"type": "pair", "code": code, "installId": "new", "name": "New"})] {
            assert_eq!(Device::greet(&app, first).await.1["type"], "error");
        }
        if disabled {
            assert!(!json!(app.heard("session/prompt")).to_string().contains("queued"));
        }
    }
    let back = app.accept(&app.post(&format!("/api/admin/people/{id}/link"), Value::Null).await).await.unwrap();
    assert_eq!(chat.read(&back).await["messages"][3]["ending"]["error"]["code"], "access_changed");
}

#[tokio::test]
async fn a_body_that_is_held_back_until_its_sender_is_disabled_does_nothing() {
    let app = App::start().await;
    let admin = app.invite(json!({"name": "Admin", "role": "admin"})).await;
    let body = r#"{"name": "Back door", "role": "admin"}"#;
    let headers: String = admin.headers().iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (host, length) = (app.url.trim_start_matches("http://"), body.len());
    let head = format!("POST /api/admin/people HTTP/1.1\r\nhost: {host}\r\n{headers}content-length: {length}\r\n");
    let mut stream = BufReader::new(TcpStream::connect(host).await.unwrap());
    stream.write_all(format!("{head}expect: 100-continue\r\n\r\n").as_bytes()).await.unwrap();
    let mut said = String::new();
    stream.read_line(&mut said).await.unwrap();
    assert!(said.contains("100 Continue"), "{said}");
    app.change_person(&admin.person_id().await, json!({"disabled": true})).await;
    stream.write_all(body.as_bytes()).await.unwrap();
    for _ in 0..2 {
        stream.read_line(&mut said).await.unwrap();
    }
    assert!(said.contains("401"), "{said}");
}

#[tokio::test]
async fn a_script_that_runs_away_can_be_revoked_and_what_it_sent_is_on_record() {
    let app = App::new().await.with("[limits]\nrequests_per_minute = 5").started().await;
    let member = app.member("Member", &[]).await;
    let script = member.with_token(&["read", "send"]).await;
    script.post(&script.new_chat().await.path("/messages"), json!({"text": "hello"})).await;
    until_true("a refusal", async || script.status_of("/api/threads").await == 429).await;
    assert_eq!(member.status_of("/api/tokens").await, 200);
    assert_eq!(column(&app.audit("action=sent").await, "surface"), ["token:Script"]);
}

#[tokio::test]
async fn each_person_has_a_pace_of_their_own() {
    let app = App::new().await.with("[limits]\nmessages_per_minute = 1\nrequests_per_minute = 5").started().await;
    for person in [app.member("One", &[]).await, app.member("Two", &[]).await] {
        let path = person.new_chat().await.path("/messages");
        let send = || person.request(Method::POST, &path).json(&json!({"text": "hello"})).send();
        assert_eq!(send().await.unwrap().status(), 202);
        let refusal = send().await.unwrap();
        assert!(refusal.status() == 429 && refusal.headers().contains_key("retry-after"));
        assert!(refusal.text().await.unwrap().contains("limits.messages_per_minute"));
        until_true("a refusal", async || person.status_of("/api/threads").await == 429).await;
    }
    let chat = app.new_chat().await;
    for _ in 0..3 {
        chat.turn(&app, "the owner has no limit").await;
    }
}

#[tokio::test]
async fn one_who_is_away_gives_up_their_processes_and_can_come_back() {
    let config =
        format!("default_agent = \"coder\"\n[limits]\naway_seconds = 1\n{}", acp_section("owner_only = false"));
    let app = App::new().await.with(&config).started().await;
    let member = app.member("Member", &[]).await;
    let chat = member.new_chat().await;
    until_ended(&chat.pids(&member).await[0]).await;
    assert_eq!(chat.turn(&member, "back").await["ending"]["reason"], "done");
}
