//! Backups, moving a store, the doctor, metrics and logs.

use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};
use sidelight_testkit::fresh_postgres;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::{App, Chat, Device, TOKEN, bearer, column, eventually, text_of, word};

const CONFIG: &str = "public_url = \"http://localhost:9\"\n[credits.tools]\n\"*\" = 1";

/// A thread with a view, a large body and awkward text, a device, and an agent whose key is sealed.
async fn fill(app: &App) -> App {
    let member = app.member("Member", &["é"]).await;
    let chat = member.new_chat().await;
    chat.turn_with_call(&member, "show_view", json!({"title": "Map", "html": "<p>é".repeat(50_000)})).await;
    app.model.reply(json!([{"reasoning": "why"}, {"text": "nul \0 \u{1F600} \\u0000 \"\r\n\t"}]));
    chat.turn(&member, "needle").await;
    Device::pair(&member, "Laptop").await;
    let agent = json!({"kind": "openai-compatible", "baseUrl": format!("{}/v1", app.model.url()), "model": "m", "apiKey": "sesame"});
    app.post("/api/agents", agent).await;
    member
}

async fn all_that_is_seen(app: &App, member: &App) -> Vec<Value> {
    let (member, mut seen) = (member.at(app), vec![app.get("/api/admin/people").await, app.audit("q=Map").await]);
    for path in ["/api/threads", "/api/threads?q=needle", "/api/credits", "/api/agents"] {
        seen.push(member.get(path).await);
    }
    seen.push(column(&member.get("/api/devices").await["devices"], "id").into());
    let chat = Chat { id: word(&seen[3]["threads"][0]["id"]) };
    let thread = chat.read(&member).await;
    let source = format!("/views/{}/source", word(&thread["messages"][1]["parts"][0]["view"]["id"]));
    for rest in ["", "/calls", "/cost", &source] {
        seen.push(member.get(&chat.path(rest)).await);
    }
    let mut events = chat.events_after(&member, &json!(0)).await;
    while events.next().await.unwrap()["seq"] != thread["seq"] {}
    seen.push(events.seen.into());
    seen
}

#[tokio::test]
async fn a_store_moved_to_postgres_gives_identical_threads() {
    let mut app = App::new().await.with(CONFIG).started().await;
    let (member, url) = (fill(&app).await, fresh_postgres().await);
    let before = all_that_is_seen(&app, &member).await;
    assert!(app.run(&["move", "--to", &url]).await.1.contains("stop it first"));
    app.stop().await;
    assert!(app.run(&["move", "--to", &url]).await.0);
    assert!(app.run(&["move", "--to", &url]).await.1.contains("not empty"));

    std::fs::remove_file(app.data_dir().join("sidelight.db")).unwrap();
    app.database_url = Some(url);
    app.restart().await;
    assert_eq!(all_that_is_seen(&app, &member).await, before);
    let (member, chat) = (member.at(&app), Chat { id: word(&before[3]["threads"][0]["id"]) });
    assert_eq!(text_of(&chat.turn(&member, "and on").await), "OK");
    app.stop().await;
    let said =
        app.variable("SIDELIGHT_SECRET_KEY", &"k".repeat(32)).run(&["doctor", "--listen", "127.0.0.1:0"]).await.1;
    assert!(said.contains("sealed with another key"), "{said}");
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_whole_into_the_other_database() {
    let words: Vec<String> = (0..100).map(|number| format!("é{number} ")).collect();
    for source in [App::new().await, App::new().await.on_postgres().await] {
        let source = source.with(CONFIG).started().await;
        let member = fill(&source).await;
        let file = source.home.path().join("backup.gz").display().to_string();
        let (open, busy) = (source.new_chat().await, [source.new_chat().await, source.new_chat().await]);
        source.model.reply(json!([{"text": "in flight"}, {"gate": "never"}]));
        open.send(&source, "go").await.until("text.delta").await;
        let one_turn = async |chat: &Chat| {
            source.model.reply(words.iter().map(|word| json!({"text": word})).collect());
            chat.turn(&source, "go").await;
        };
        futures::future::join_all(busy.iter().map(one_turn)).await;
        let load = busy.iter().map(async |chat| {
            loop {
                one_turn(chat).await
            }
        });
        let said = tokio::select! {
            (_, said) = async { source.run(&["backup", &file]).await } => said,
            _ = futures::future::join_all(load) => unreachable!(),
        };
        assert!(said.contains("4 threads"), "{said}");

        let mut target = source.sibling();
        target.database_url = if source.database_url.is_none() { Some(fresh_postgres().await) } else { None };
        let whole = std::fs::read(&file).unwrap();
        for (bytes, cause) in
            [(&whole[..whole.len() - 9], "cut short"), (b"text", "not a file"), (&whole, "Restored 4")]
        {
            std::fs::write(&file, bytes).unwrap();
            let (is_fine, said) = target.run(&["restore", &file]).await;
            assert!(is_fine == (bytes == whole) && said.contains(cause), "{said}");
        }
        assert!(target.run(&["restore", &file]).await.1.contains("not empty"));
        target.restart().await;
        assert_eq!(all_that_is_seen(&target, &member).await, all_that_is_seen(&source, &member).await);
        let cut = open.last_message(&target).await;
        assert_eq!((&*text_of(&cut), &cut["ending"]["reason"]), ("in flight", &json!("interrupted")));
        for chat in &busy {
            let messages = async |app: &App| app.get(&chat.path("?limit=1000")).await["messages"].take();
            let (kept, live) = (messages(&target).await, messages(&source).await);
            let (last, earlier) = kept.as_array().unwrap().split_last().unwrap();
            assert!(!earlier.is_empty() && live.as_array().unwrap().starts_with(earlier));
            assert!(last["role"] == "user" || words.concat().starts_with(&text_of(last)), "{last}");
        }
    }
}

#[tokio::test]
async fn the_doctor_names_each_problem_and_changes_nothing() {
    let app = App::new().await;
    let doctor = ["doctor", "--listen", "127.0.0.1:0"];
    let (is_fine, said) = app.run(&doctor).await;
    assert!(is_fine && said.contains("No problems") && !app.data_dir().exists(), "{said}");

    let mut app = app.with(
        "[oidc]\nissuer = \"{model}/none\"\nclient_id = \"c\"\n[mcp.gone]\ncommand = \"no-such-program\"\n\
         [groups.sales]\nagents = [\"tset\"]",
    );
    app.database_url = Some(fresh_postgres().await.replace("/test_", "/none_"));
    let (is_fine, said) = app.run(&doctor).await;
    for cause in
        ["Identity provider", "no program no-such-program", "no agent \"tset\"", "reach PostgreSQL", "3 problems"]
    {
        assert!(!is_fine && said.contains(cause), "{cause}: {said}");
    }
}

#[tokio::test]
async fn metrics_have_a_token_of_their_own_and_name_no_thread() {
    let app = App::new().await.variable("SIDELIGHT_METRICS_TOKEN", "scraper").started().await;
    let (scraper, chat) = (app.client(bearer("scraper")), app.new_chat().await);
    chat.turn_with_call(&app, "get_app_context", json!({})).await;
    assert_eq!(scraper.call(Method::GET, "/api/threads", Value::Null).await.0, 401);
    assert!(!word(&scraper.get("/metrics").await).contains(&chat.id));
    for name in ["sidelight_turns_total", "sidelight_calls_total"] {
        assert_eq!(scraper.metric(name).await, 1.0, "{name}");
    }
}

#[tokio::test]
async fn a_json_log_has_one_object_on_each_line_and_no_token() {
    let app = App::new().await.variable("SIDELIGHT_LOG_FORMAT", "json").variable("SIDELIGHT_LOG", "sidelight=debug");
    let mut server = app.command("serve").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stderr.take().unwrap()).lines();
    let mut until = async |message: &str| loop {
        let line = eventually(message, lines.next_line()).await.unwrap().unwrap();
        let entry: Value = serde_json::from_str(&line).unwrap();
        assert!(!line.contains(TOKEN) && entry["level"].is_string(), "{line}");
        if entry["message"] == message {
            break entry;
        }
    };
    let address = word(&until("listening").await["address"]);
    app.http.get(format!("http://{address}/login?token={TOKEN}")).send().await.unwrap();
    assert_eq!(until("request").await["route"], "GET /login");
}
