//! Search, pins and the archive.

use reqwest::Method;
use serde_json::{Value, json};

use super::on_both_stores;
use crate::support::{App, Chat, column, word};

async fn thread_of(app: &App, title: &str, texts: &[String]) -> Chat {
    let message = |(at, text)| json!({"id": "", "role": "user", "createdAt": at, "open": false, "parts": [{"kind": "text", "text": text}]});
    let messages: Vec<Value> = texts.iter().enumerate().map(message).collect();
    let file = json!({"format": "sidelight-thread", "version": 1, "title": title, "messages": messages});
    Chat::of(&app.post("/api/threads/import", file).await)
}

/// Each snippet, with its hits in brackets.
fn shown(results: &Value) -> Vec<String> {
    let piece = |piece: &Value| {
        if piece["isHit"] == true { format!("[{}]", word(&piece["text"])) } else { word(&piece["text"]) }
    };
    column(&results["hits"], "snippet")
        .iter()
        .map(|pieces| pieces.as_array().unwrap().iter().map(piece).collect())
        .collect()
}

#[tokio::test]
async fn both_databases_find_the_same_words() {
    for app in on_both_stores().await {
        let long = format!("{}needle{}", "hay ".repeat(100), " hay".repeat(100));
        let texts = ["Un café au lait", "昨日は東京タワーへ", "call get_user(id) \0 OR not", "CAFETERIA hours", &long];
        let chat = thread_of(&app, "Café notes", &texts.map(str::to_owned)).await;
        thread_of(&app.member("Other", &[]).await, "Café", &["café".into()]).await;
        let find = async |query: &str| {
            let query: String = url::form_urlencoded::byte_serialize(query.as_bytes()).collect();
            shown(&app.get(&format!("/api/search?q={query}")).await)
        };
        assert_eq!(find("cafe").await, ["[Café] notes", "[CAFETERIA] hours", "Un [café] au lait"]);
        assert_eq!(find(" lait,  CAFÉ").await, ["Un [café] au [lait]"]);
        assert_eq!(find("東京").await, ["昨日は[東京]タワーへ"]);
        assert_eq!(find("\"user' & or:* (\0").await, ["call get_[user](id) \0 [OR] not"]);
        let around = find("needle").await.remove(0);
        assert!(around.starts_with("…hay ") && around.contains("[needle]") && around.ends_with('…'), "{around}");
        for query in ["", "?!", "lait hours", "afe", "owner", "c"] {
            assert_eq!(find(query).await, [""; 0], "{query}");
        }
        app.ok(Method::DELETE, &chat.path(""), Value::Null).await;
        assert_eq!(find("cafe").await, [""; 0]);
    }
}

#[tokio::test]
async fn pages_of_hits_have_no_gap_or_repeat_also_far_back() {
    for app in on_both_stores().await {
        let texts: Vec<String> =
            (0..2100).map(|n| if n % 70 == 0 { format!("hit {n}") } else { "miss".into() }).collect();
        thread_of(&app, "Long", &texts).await;
        let (mut found, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(from) = cursor {
            let page = app.get(&format!("/api/search?q=hit&limit=7&cursor={from}")).await;
            found.extend(shown(&page));
            cursor = page["nextCursor"].as_str().map(str::to_owned);
        }
        assert_eq!(found, (0..30).rev().map(|n| format!("[hit] {}", n * 70)).collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn a_store_from_before_the_index_is_searched_too() {
    let message = json!({"id": "msg_1", "role": "user", "createdAt": 5, "open": false, "parts": [{"kind": "text", "text": "Old  café"}]});
    let lines = [
        json!({"sidelight": "0.1.0", "files": {}}),
        json!({"format": 6}),
        json!({"table": "threads", "columns": ["id", "owner", "title", "search_title", "status", "busy", "created_at", "updated_at", "epoch"]}),
        json!(["thr_1", "owner", "T", "t", "idle", false, 5, 5, 1]),
        json!({"table": "messages", "columns": ["thread_id", "seq", "id", "search_text", "body"]}),
        json!(["thr_1", 1, "msg_1", "old  café", message.to_string()]),
        json!({"rows": 2}),
    ];
    for mut app in [App::new().await, App::new().await.on_postgres().await] {
        let path = app.home.path().join("backup.gz");
        let mut file = flate2::write::GzEncoder::new(std::fs::File::create(&path).unwrap(), Default::default());
        lines.iter().for_each(|line| std::io::Write::write_all(&mut file, format!("{line}\n").as_bytes()).unwrap());
        file.finish().unwrap();
        assert!(app.run(&["restore", path.to_str().unwrap()]).await.0);
        app.restart().await;
        assert_eq!(shown(&app.get("/api/search?q=cafe").await), ["Old  [café]"]);
    }
}

#[tokio::test]
async fn a_thread_is_pinned_or_archived_until_its_next_message() {
    for mut app in on_both_stores().await {
        let chat = app.new_chat().await;
        chat.turn(&app, "hello").await;
        let shelves = async |app: &App| {
            let count =
                async |query| app.get(&format!("/api/threads?{query}")).await["threads"].as_array().unwrap().len();
            [count("").await, count("shelf=pinned").await, count("shelf=archived").await, count("q=hello").await]
        };
        for (patch, counts) in
            [("pinned", [1, 1, 0, 1]), ("archived", [0, 0, 1, 1]), ("pinned", [1, 1, 0, 1]), ("archived", [0, 0, 1, 1])]
        {
            app.ok(Method::PATCH, &chat.path(""), json!({patch: true})).await;
            assert_eq!(shelves(&app).await, counts, "{patch}");
        }
        app.restart().await;
        assert_eq!(chat.read(&app).await["archived"], true);
        chat.turn(&app, "again").await;
        assert_eq!(shelves(&app).await, [1, 0, 0, 1]);
    }
}
