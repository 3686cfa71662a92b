use axum::{Router, http::StatusCode, response::Redirect, routing::get};
use serde_json::json;
use tokio::net::TcpListener;

use crate::support::{App, Tab};

const CASES: [(&str, &[&str]); 13] = [
    ("reset", &[]),
    ("form", &["cookie_sign_in"]),
    ("pasted", &["other_script"]),
    ("strict", &["script_blocked"]),
    ("stays", &["other_origin"]),
    ("good", &[]),
    ("bare", &["no_script"]),
    ("shut", &["forbids_framing"]),
    ("private", &["cookie_sign_in"]),
    ("cookie", &["cookie_sign_in"]),
    ("sso", &["other_origin"]),
    ("broken", &["status"]),
    ("off", &["unreachable"]),
];

async fn serve_apps() -> String {
    const TAG: &str = "<script defer SRC='http://chat.localhost:9/sdk.js'></script>";
    let routes = Router::new()
        .route("/good", get(TAG))
        .route("/reset", get(format!("<style>input[type=\"password\"] {{}}</style>{TAG}")))
        .route("/form", get("<input name=p type=\"password\"/>"))
        .route("/pasted", get("<script src=\"https://chat.example.com/sdk.js\"></script>"))
        .route("/strict", get(([("content-security-policy", "default-src 'self'")], TAG)))
        .route("/stays", get(TAG))
        .route("/bare", get("<p>"))
        .route("/shut", get(([("x-frame-options", "DENY")], TAG)))
        .route("/private", get(Redirect::to("/login")))
        .route("/login", get("<form>"))
        .route("/cookie", get(([("set-cookie", "sid=1; HttpOnly")], TAG)))
        .route("/sso", get(Redirect::to("http://sso.localhost:1/")))
        .route("/broken", get(StatusCode::BAD_GATEWAY));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(axum::serve(listener, routes).into_future());
    let section =
        |id| format!("[apps.{id}]\nurl = \"http://app.localhost:{}/{id}\"\n", if id == "off" { 1 } else { port });
    let sections =
        CASES.map(|(id, _)| section(id)).concat().replace("/stays\"", "/stays\"\norigin = \"http://b.localhost\"");
    format!("public_url = \"http://chat.localhost:9\"\n{sections}")
}

async fn run(app: &App, words: &[&str]) -> (bool, String) {
    let output = app.command_of(words).output().await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn the_check_names_each_cause() {
    let app = App::new().await.with(&serve_apps().await).started().await;
    for (id, expected) in CASES {
        let findings = app.post(&format!("/api/apps/{id}/check"), json!({})).await["findings"].take();
        let codes: Vec<_> = findings.as_array().unwrap().iter().map(|finding| &finding["code"]).collect();
        assert!(codes == expected && (findings[0]["blocking"] == true) == (id == "shut"), "{id}: {findings}");
    }
}

#[tokio::test]
async fn the_command_explains_with_and_without_a_running_server() {
    let mut app = App::new().await.with(&(serve_apps().await + "[apps.own]\nurl = \"http://localhost:3000\""));
    for _ in 0..2 {
        for (id, is_sound, words) in [
            ("good", true, "Nothing"),
            ("shut", false, "frame-ancestors http://chat.localhost:9"),
            ("own", false, "app.localhost:3000"),
            ("nope", false, "its apps are reset, form"),
        ] {
            let (succeeded, said) = run(&app, &["app", "check", id]).await;
            assert!(succeeded == is_sound && said.contains(words), "{id}: {said}");
        }
        app.restart().await;
    }
    let mut tab = Tab::showing(&app, &app.new_chat().await).await;
    app.configure("[apps.good]\n[apps.good]");
    while app.get("/api/apps").await["problems"].as_array().unwrap().iter().all(|it| it["id"].is_string()) {
        tab.until("refresh").await;
    }
    let (succeeded, said) = run(&app, &["app", "check", "good"]).await;
    assert!(!succeeded && said.contains("line 2"), "{said}");
}

#[tokio::test]
async fn a_starter_is_written_once_and_overwrites_nothing() {
    let app = App::new().await;
    let (succeeded, said) = run(&app, &["app", "new", "Q3 <Plan>"]).await;
    assert!(succeeded && said.contains("[apps.q3-plan]") && said.contains("node 'Q3 <Plan>/serve.mjs'"), "{said}");
    let port = |said: &str| said.split(".localhost:").nth(1).unwrap()[..4].to_owned();
    assert!(std::fs::read_to_string(app.home.path().join("Q3 <Plan>/serve.mjs")).unwrap().contains(&port(&said)));
    assert_ne!(port(&said), port(&run(&app, &["app", "new", "other"]).await.1));
    let page = app.home.path().join("Q3 <Plan>/index.html");
    assert!(std::fs::read_to_string(&page).unwrap().contains("http://127.0.0.1:7410/sdk.js"));
    std::fs::write(&page, "mine").unwrap();
    assert!(!run(&app, &["app", "new", "Q3 <Plan>"]).await.0);
    assert_eq!(std::fs::read_to_string(&page).unwrap(), "mine");
}
