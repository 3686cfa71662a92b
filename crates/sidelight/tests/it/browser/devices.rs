//! Pairing, revoking and choosing.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use reqwest::Method;
use serde_json::{Value, json};

use super::{begin, ended, failure_of, outline};
use crate::support::{App, Device, TOKEN, Tab};

#[tokio::test]
async fn a_code_carries_the_address_and_works_once() {
    let app = App::start().await;
    let code = app.post("/api/devices/pairing", Value::Null).await["code"].as_str().unwrap().to_owned();
    let parts: Vec<&str> = code.split('.').collect();
    assert_eq!(BASE64.decode(parts[1]).unwrap(), format!("{}/", app.url).as_bytes());
    let pair = |version: u32| json!({"type": "pair", "version": version, "code": code, "installId": "a", "name": "A"});
    assert_eq!(Device::greet(&app, pair(2)).await.1["error"]["code"], "unsupported_version");
    let credential = Device::greet(&app, pair(1)).await.1["credential"].as_str().unwrap().to_owned();
    assert_eq!(Device::greet(&app, pair(1)).await.1["error"]["code"], "bad_code");
    assert!(!app.has_stored(&credential) && !app.has_stored(parts[2]));

    // Neither side's credential opens the other's doors.
    for path in ["/api/devices/pairing", "/mcp"] {
        let request = app.http.post(format!("{}{path}", app.url)).bearer_auth(&credential);
        assert_eq!(request.send().await.unwrap().status(), 401);
    }
    let auth = json!({"type": "auth", "credential": TOKEN, "settings": {"name": "", "paused": false}, "running": []});
    assert_eq!(Device::greet(&app, auth).await.1["error"]["code"], "unknown_device");
    assert_eq!(Device::greet(&app, json!({"type": "active"})).await.1["error"]["code"], "bad_frame");
    assert_eq!(Tab::connect_to(&app, "/api/devices/socket", &[("origin", &app.url)]).await.err(), Some(403));
}

#[tokio::test]
async fn pairing_again_keeps_the_pause_and_the_date_and_ends_the_old_credential() {
    for app in [App::start().await, App::new().await.on_postgres().await.started().await] {
        let mut old = Device::pair(&app, "Laptop").await;
        old.set(true, Value::Null).await;
        let new = Device::pair(&app, "Laptop").await;
        assert_eq!(old.socket.until("error").await["error"]["code"], "replaced");
        assert_eq!(old.socket.next().await, None);
        assert_eq!((&new.shown["id"], &new.shown["pairedAt"]), (&old.shown["id"], &old.shown["pairedAt"]));
        assert_eq!(new.shown["state"], "paused");
        old.reconnect(&app, &[]).await;
        assert_eq!(old.shown, Value::Null);
    }
}

#[tokio::test]
async fn a_thread_uses_the_unpaused_device_seen_last_or_the_one_picked() {
    for app in [App::start().await, App::new().await.on_postgres().await.started().await] {
        let chat = app.new_chat().await;
        let used = async || app.get(&chat.path("/device")).await["device"]["name"].take();
        assert!(failure_of(&app, &chat, outline()).await.starts_with("NOT_PAIRED"));
        let (mut home, mut work) = (Device::pair(&app, "Home").await, Device::pair(&app, "Work").await);
        assert_eq!(used().await, "Work");
        // Dates are in milliseconds.
        while used().await != "Home" {
            home.socket.send(json!({"type": "active"})).await;
            home.unread().await;
        }
        home.set(true, Value::Null).await;
        let events = begin(&app, &chat, "Look", json!([outline()])).await;
        work.finish("A page").await;
        ended(&app, &chat, events).await;
        assert_eq!(chat.last_calls(&app).await[0]["steps"]["place"], "Work");

        app.post(&chat.path("/device"), json!({"deviceId": home.shown["id"]})).await;
        assert!(failure_of(&app, &chat, outline()).await.starts_with("EXTENSION_PAUSED"));
        assert_eq!((home.unread().await, work.unread().await), (vec![], vec![]));
        assert_eq!(app.call(Method::POST, &chat.path("/device"), json!({"deviceId": "dev_x"})).await.0, 404);

        app.ok(Method::DELETE, &format!("/api/devices/{}", home.shown["id"].as_str().unwrap()), Value::Null).await;
        assert_eq!(home.socket.until("error").await["error"]["code"], "unknown_device");
        assert_eq!(home.socket.next().await, None);
        assert_eq!(used().await, "Work");
    }
}

#[tokio::test]
async fn the_folder_and_the_zip_hold_the_same_extension_and_no_other_is_overwritten() {
    let app = App::start().await;
    let folder = app.home.path().join("my extension");
    let write = async || {
        let mut command = tokio::process::Command::new(&app.program);
        command.env_clear().args(["extension", "--out"]).arg(&folder).output().await.unwrap()
    };
    assert!(write().await.status.success() && write().await.status.success());
    let zip = app.request(Method::GET, "/api/devices/extension.zip").send().await.unwrap().bytes().await.unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    for index in 0..zip.len() {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut file, &mut bytes).unwrap();
        assert!(bytes == std::fs::read(folder.join(file.name())).unwrap(), "{}", file.name());
    }
    let manifest: Value = serde_json::from_reader(zip.by_name("manifest.json").unwrap()).unwrap();
    assert!(folder.join(manifest["side_panel"]["default_path"].as_str().unwrap()).is_file());

    std::fs::write(folder.join("manifest.json"), "{}").unwrap();
    assert!(String::from_utf8_lossy(&write().await.stderr).contains("nothing was written"));
    assert_eq!(std::fs::read(folder.join("manifest.json")).unwrap(), b"{}");
}
