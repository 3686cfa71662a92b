//! Credentials, the Host and Origin checks, and sub-paths.

use reqwest::{Method, RequestBuilder};
use serde_json::json;

use crate::support::{App, TOKEN, Tab};

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

/// The whole Set-Cookie header.
async fn sign_in(app: &App) -> String {
    let response = app.http.get(format!("{}/login?token={TOKEN}", app.url)).send().await.unwrap();
    assert_eq!(response.status(), 303);
    response.headers()["set-cookie"].to_str().unwrap().to_owned()
}

async fn cookie(app: &App) -> String {
    sign_in(app).await.split(';').next().unwrap().to_owned()
}

#[tokio::test]
async fn the_description_is_whole() {
    let description = App::start().await.get("/api/openapi.json").await;
    for reference in description.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(description.pointer(pointer).is_some(), "{pointer} is missing");
    }
    for (path, operations) in description["paths"].as_object().unwrap() {
        for name in path.split('{').skip(1).map(|rest| rest.split('}').next().unwrap()) {
            for operation in operations.as_object().unwrap().values() {
                let parameters = operation["parameters"].as_array().unwrap();
                assert!(
                    parameters.iter().any(|parameter| parameter["name"] == name),
                    "{path} does not describe {name}"
                );
            }
        }
    }
}

#[tokio::test]
async fn an_unlisted_host_is_refused_and_a_frames_name_serves_no_api() {
    let app = App::new().await.with("allowed_hosts = [\"laptop.internal\"]").started().await;
    for path in ["/healthz", "/", "/api/threads", "/login"] {
        assert_eq!(status(app.request(Method::GET, path).header("host", "rebound.test")).await, 403);
        assert_eq!(status(app.request(Method::GET, path).header("host", "view-1.localhost")).await, 403);
    }
    assert_eq!(status(app.request(Method::GET, "/api/threads").header("host", "laptop.internal:7410")).await, 200);
}

#[tokio::test]
async fn a_cookie_writes_and_upgrades_only_from_the_chats_own_page() {
    let app = App::start().await;
    let set_cookie = sign_in(&app).await;
    assert!(set_cookie.contains("HttpOnly") && set_cookie.contains("SameSite=Strict") && !set_cookie.contains(TOKEN));
    let cookie = format!("other=é; {}", cookie(&app).await);
    let threads =
        |method| app.http.request(method, format!("{}/api/threads", app.url)).header("cookie", cookie.as_bytes());
    assert_eq!(status(threads(Method::GET)).await, 200);
    assert_eq!(status(threads(Method::POST)).await, 403);
    assert_eq!(status(threads(Method::POST).header("origin", &app.url)).await, 200);
    assert!(Tab::connect(&app, &[("cookie", &cookie[10..]), ("origin", &app.url)]).await.is_ok());
    for origin in ["null", "http://127.0.0.1:1", "http://view-1.localhost"] {
        assert_eq!(status(threads(Method::POST).header("origin", origin)).await, 403);
        assert_eq!(Tab::connect(&app, &[("cookie", &cookie[10..]), ("origin", origin)]).await.err(), Some(403));
        let bearer = format!("Bearer {TOKEN}");
        assert_eq!(Tab::connect(&app, &[("authorization", &bearer), ("origin", origin)]).await.err(), Some(403));
    }
}

#[tokio::test]
async fn a_session_survives_a_restart_but_not_a_sign_out_or_a_new_token() {
    let mut app = App::new().await.with("public_url = \"http://localhost:9\"").started().await;
    let (first, second) = (cookie(&app).await, cookie(&app).await);
    app.restart().await;
    let read =
        |app: &App, cookie: &str| status(app.http.get(format!("{}/api/session", app.url)).header("cookie", cookie));
    let mut tab = Tab::connect(&app, &[("cookie", &first), ("origin", &app.url)]).await.unwrap();
    tab.send(json!({"type": "hello", "version": 1, "capabilities": []})).await;
    tab.until("welcome").await;

    let sign_out = app.http.post(format!("{}/api/logout", app.url)).header("cookie", &first).header("origin", &app.url);
    assert_eq!(status(sign_out).await, 204);
    assert_eq!(tab.next().await, None);
    assert_eq!((read(&app, &first).await, read(&app, &second).await), (401, 200));

    let mut app = app.variable("SIDELIGHT_TOKEN", "another");
    app.restart().await;
    assert_eq!(read(&app, &second).await, 401);
}

#[tokio::test]
async fn a_wrong_link_signs_nobody_in() {
    let app = App::start().await;
    let response = app.http.get(format!("{}/login?token=wrong", app.url)).send().await.unwrap();
    assert_eq!(response.headers()["location"], "/?signin=failed");
    assert!(response.headers().get("set-cookie").is_none());
}

#[tokio::test]
async fn a_sub_path_works_whether_or_not_the_proxy_removes_it() {
    let config = "public_url = \"https://example.com/chat\"\nsandbox_domain = \"frames.example.net\"";
    let app = App::new().await.with(config).started().await;
    for prefix in ["", "/chat"] {
        let page = app.request(Method::GET, &format!("{prefix}/threads/any")).header("host", "example.com");
        let page = page.send().await.unwrap();
        let policy = page.headers()["content-security-policy"].to_str().unwrap();
        assert!(
            policy.contains("frame-src 'self' https://*.frames.example.net https://sample.frames.example.net;"),
            "{policy}"
        );
        assert!(page.text().await.unwrap().contains("<base href=\"/chat/\""));
        let session = app.get(&format!("{prefix}/api/session")).await;
        assert_eq!(session["frameProbeUrl"], "https://probe.frames.example.net/chat/frames/probe");
    }
    let set_cookie = sign_in(&app).await;
    assert!(set_cookie.contains("Path=/chat/") && set_cookie.contains("Secure"), "{set_cookie}");
}
