//! The audio routes, and the clock by which a conversation is paid for.

use axum::{
    Json, Router,
    body::Bytes,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use reqwest::Method;
use serde_json::{Value, json};

use super::{last_sent, message_of};
use crate::{
    browser::{begin, outline},
    support::{App, Chat, Device, Tab, until_true, wav},
};

/// Its transcript is the request's own key and fields. It refuses a recording of three seconds.
async fn with_voice(credits: &str) -> App {
    let transcribe = async |headers: HeaderMap, body: Bytes| match body.len() / 16_000 {
        3 => (StatusCode::BAD_REQUEST, Json(json!({"error": {"message": "sesame is busy"}}))),
        _ => (
            StatusCode::OK,
            Json(json!({"text": format!("{:?} {}", headers["authorization"], String::from_utf8_lossy(&body[..700]))})),
        ),
    };
    let routes = Router::new()
        .route("/v1/audio/transcriptions", post(transcribe))
        .route("/v1/audio/speech", post(async |body: Bytes| body));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let config = format!(
        "[voice]\nbase_url = \"http://{}/v1/\"\napi_key = \"sesame\"\nlanguage = \"cy\"\n{credits}",
        listener.local_addr().unwrap()
    );
    tokio::spawn(axum::serve(listener, routes).into_future());
    App::new().await.with(&config).started().await
}

async fn converse(app: &App, chat: &Chat) -> Tab {
    let mut tab = Tab::showing(app, chat).await;
    tab.send(json!({"type": "voiceStart", "threadId": chat.id})).await;
    assert_eq!(tab.until("voice").await["clock"], "running");
    tab
}

async fn spent(app: &App) -> f64 {
    app.get("/api/credits").await["budgets"][0]["spent"].as_f64().unwrap()
}

#[tokio::test]
async fn dictation_is_paid_by_its_length_and_no_audio_is_kept() {
    let app = with_voice("[credits]\nvoice_per_minute = 60").await;
    let transcribe = async |bytes| app.post_bytes("/api/voice/transcriptions", bytes).await.1;
    let heard = transcribe(wav(2)).await["text"].to_string();
    assert!(["Bearer sesame", "whisper-1", "cy", "speech.wav"].iter().all(|part| heard.contains(part)), "{heard}");
    assert!(message_of(&transcribe(wav(3)).await).ends_with("400 Bad Request: [hidden] is busy."));
    assert!(message_of(&transcribe(b"OggS".into()).await).contains("WAV"));
    assert!(message_of(&transcribe(wav(301)).await).contains("five minutes"));
    until_true("the failed one's refund", async || spent(&app).await == 2.0).await;
    let _tab = converse(&app, &app.new_chat().await).await;
    transcribe(wav(1)).await;
    transcribe(wav(100)).await;
    let paid = app.get("/api/admin/usage").await["people"][0]["credits"].as_f64().unwrap();
    assert_eq!((paid - 2.0 - 100.0) % 15.0, 0.0, "only what cannot have been said in it is paid beside the clock");
    assert!(!app.has_stored("WAVEfmt"));
    assert_eq!(
        App::start().await.post_bytes("/api/voice/transcriptions", wav(1)).await.1["error"]["code"],
        "voice_off"
    );
}

#[tokio::test]
async fn speech_needs_a_conversation_and_the_agent_knows_that_it_is_heard() {
    let app = with_voice("").await;
    let speak = async || app.call(Method::POST, "/api/voice/speech", json!({"text": "Hello."})).await;
    assert_eq!(speak().await.0, 409);
    let chat = app.new_chat().await;
    let mut tab = converse(&app, &chat).await;
    assert_eq!(
        speak().await.1,
        json!({"model": "tts-1", "voice": "alloy", "input": "Hello.", "response_format": "wav"})
    );
    chat.turn_by(&app, "/messages", json!({"text": "Hello", "spoken": true})).await;
    assert!(last_sent(&app).contains("read aloud") && chat.texts(&app).await[0] == "Hello");
    tab.close().await;
    until_true("the conversation to end", async || speak().await.0 == 409).await;
}

#[tokio::test]
async fn the_clock_pauses_for_a_browser_task_and_resumes_however_that_ends() {
    let app = with_voice("[credits]\nvoice_per_minute = 60").await;
    let chat = app.new_chat().await;
    let mut tab = converse(&app, &chat).await;
    for ending in ["result", "stop", "unpairing"] {
        let mut device = Device::pair(&app, "Laptop").await;
        let mut events = begin(&app, &chat, "Look", json!([outline()])).await;
        let task = device.task().await;
        assert_eq!(tab.until("voice").await["clock"], "paused");
        let at_pause = spent(&app).await;
        match ending {
            "result" => device.reply(&task, json!({"kind": "done", "text": "A page"})).await,
            "stop" => chat.interrupt(&app).await,
            _ => device.socket.send(json!({"type": "unpair"})).await,
        }
        assert_eq!(tab.until("voice").await["clock"], "running", "{ending}");
        // Nothing was added but the next stretch, which is paid ahead.
        assert!((spent(&app).await - at_pause - 15.0).abs() < 1e-6);
        events.until("turn.ended").await;
    }
    assert_eq!(app.get(&chat.path("/cost")).await["items"][0]["kind"], "voice");
}

#[tokio::test]
async fn a_conversation_ends_with_the_credits_and_a_crash_gives_back_what_was_paid_ahead() {
    let mut app = with_voice("[credits]\nper_person = 20\nvoice_per_minute = 60").await;
    let chat = app.new_chat().await;
    let _first = converse(&app, &chat).await;
    let mut second = Tab::showing(&app, &chat).await;
    second.send(json!({"type": "voiceStart", "threadId": chat.id})).await;
    let end: Value = second.until("voice").await;
    assert_eq!([&end["clock"], &end["error"]["code"]], ["ended", "out_of_credits"]);
    app.kill().await;
    app.restart().await;
    assert_eq!(spent(&app).await, 0.0);
}
