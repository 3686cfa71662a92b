//! What earlier versions stored still opens. Each folder of `samples/stores` is one storage format.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Chat, Device, pdf, pixel, text_of, word};

const CONFIG: &str = "public_url = \"http://localhost:9\"\n[credits.tools]\n\"*\" = 1";

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/stores")
}

async fn server() -> App {
    App::new().await.with(CONFIG).variable("SIDELIGHT_SECRET_KEY", &"sample".repeat(6))
}

/// Returns the routes that show what it stored, each with a pointer to a part that time does not change.
async fn fill(app: &App) -> Vec<(String, &'static str)> {
    app.member("Member", &["sales"]).await;
    Device::pair(app, "Laptop").await;
    app.ok(Method::PATCH, "/api/settings", json!({"instructions": "Use metric units."})).await;
    let base_url = format!("{}/v1", app.model.url());
    app.post(
        "/api/agents",
        json!({"kind": "openai-compatible", "baseUrl": base_url, "model": "m", "apiKey": "sesame"}),
    )
    .await;

    let chat = app.new_chat().await;
    chat.turn_with_call(app, "show_view", json!({"title": "Map", "html": "<p>é".repeat(2000)})).await;
    let files = [app.upload("dot.png", pixel()).await, app.upload("report.pdf", pdf(&["Revenue rose"])).await];
    app.model.reply(json!([{"reasoning": "why"}, {"text": "nul \0 \u{1F600} \"\r\n\t"}]));
    let replaced = word(&chat.turn_with_files(app, "Read these", &[&files[0], &files[1]]).await["id"]);
    let last = chat.turn_by(app, &format!("/messages/{replaced}/retry"), json!({})).await;
    let fork = Chat::of(&app.post(&chat.path("/fork"), json!({"messageId": last["id"]})).await);
    fork.turn(app, "needle").await;
    app.ok(Method::PATCH, &fork.path(""), json!({"pinned": true})).await;

    let view = word(&chat.messages(app).await[1]["parts"][0]["view"]["id"]);
    let of_thread = [
        String::new(),
        "/calls".into(),
        "/cost".into(),
        format!("/views/{view}/source"),
        format!("/messages?from={replaced}"),
        format!("/blobs/{}", word(&files[1]["textHash"])),
    ];
    let others = [
        ("/api/threads", "/threads"),
        ("/api/search?q=needle", "/hits"),
        ("/api/session", "/settings"),
        ("/api/agents", "/agents/1/id"),
        ("/api/devices", "/devices/0/name"),
        ("/api/admin/people", "/people/1/groups"),
    ];
    let of_thread = of_thread.iter().map(|rest| (chat.path(rest), ""));
    let bodies = (fork.path("/export?format=json"), "/bodies");
    of_thread.chain([bodies]).chain(others.map(|(path, pointer)| (path.to_owned(), pointer))).collect()
}

async fn write_sample(folder: &Path) {
    let mut app = server().await.started().await;
    let mut seen = Vec::new();
    for (path, pointer) in fill(&app).await {
        seen.push(json!({"path": path, "pointer": pointer, "value": app.get(&path).await.pointer(pointer).unwrap()}));
    }
    app.stop().await;
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("seen.json"), serde_json::to_string_pretty(&seen).unwrap()).unwrap();
    assert!(app.run(&["backup", "--without-keys", folder.join("backup.gz").to_str().unwrap()]).await.0);
    let mut packed = GzEncoder::new(File::create(folder.join("sidelight.db.gz")).unwrap(), Compression::best());
    io::copy(&mut File::open(app.data_dir().join("sidelight.db")).unwrap(), &mut packed).unwrap();
    packed.finish().unwrap();
}

/// A later version may add fields.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| covers(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| covers(now, then))
        }
        _ => now == then,
    }
}

async fn is_whole_and_goes_on(app: App, folder: &Path) {
    let app = app.started().await;
    let seen: Vec<Value> = serde_json::from_slice(&fs::read(folder.join("seen.json")).unwrap()).unwrap();
    for entry in &seen {
        let answer = app.get(&word(&entry["path"])).await;
        let now = answer.pointer(&word(&entry["pointer"])).unwrap_or(&Value::Null);
        assert!(covers(now, &entry["value"]), "{}: {entry} is now {answer}", folder.display());
    }
    assert_eq!(text_of(&Chat::of(&seen[0]["value"]).turn(&app, "and on").await), "OK");
    assert!(app.model.requests()[0].body.to_string().contains("Revenue rose"));
}

#[tokio::test]
async fn the_store_and_the_backup_of_each_format_open_whole() {
    let format =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../store/migrations/sqlite")).unwrap().count();
    let current = samples().join(format.to_string());
    if !current.exists() && std::env::var_os("SIDELIGHT_GENERATE").is_some() {
        write_sample(&current).await;
    }
    assert!(current.exists(), "storage format {format} has no sample; run scripts/generate");

    for folder in fs::read_dir(samples()).unwrap().map(|entry| entry.unwrap().path()) {
        let app = server().await;
        fs::create_dir(app.data_dir()).unwrap();
        let mut store = GzDecoder::new(File::open(folder.join("sidelight.db.gz")).unwrap());
        io::copy(&mut store, &mut File::create(app.data_dir().join("sidelight.db")).unwrap()).unwrap();
        is_whole_and_goes_on(app, &folder).await;

        let app = server().await.on_postgres().await;
        let (is_restored, said) = app.run(&["restore", folder.join("backup.gz").to_str().unwrap()]).await;
        assert!(is_restored, "{said}");
        is_whole_and_goes_on(app, &folder).await;
    }
}
