use jsonwebtoken::{Algorithm, DecodingKey, Validation, decode, decode_header, jwk::JwkSet};
use reqwest::Method;
use serde_json::{Value, json};

use super::PLAN;
use crate::support::App;

async fn mint(app: &App, id: &str) -> String {
    app.post(&format!("/api/apps/{id}/token"), json!({"audience": "mine"})).await["token"].as_str().unwrap().to_owned()
}

fn claims(token: &str, key: &DecodingKey, algorithm: Algorithm, audience: &str) -> Option<Value> {
    let mut validation = Validation::new(algorithm);
    validation.set_audience(&[audience]);
    decode(token, key, &validation).ok().map(|token| token.claims)
}

#[tokio::test]
async fn a_token_names_its_person_for_one_app_and_outlives_a_restart() {
    let secret = "é".repeat(32);
    let config = format!(
        "public_url = \"https://example.com/chat\"\n[owner]\nemail = \"me@example.com\"\n{PLAN}\
         [apps.shared]\nurl = \"https://b.example.com\"\naudience = \"b\"\nsecret = \"{secret}\"\n\
         [apps.none]\nurl = \"https://c.example.com\"\nauth = false"
    );
    let mut app = App::new().await.with(&config).started().await;
    let (token, shared) = (mint(&app, "plan").await, mint(&app, "shared").await);
    assert_ne!(token, mint(&app, "plan").await);
    assert_eq!(app.call(Method::POST, "/api/apps/none/token", json!({})).await.0, 403);
    app.restart().await;

    let text = app.http.get(format!("{}/.well-known/jwks.json", app.url)).send().await.unwrap().text().await.unwrap();
    assert!(!text.contains("\"d\"") && !text.contains("\"k\""), "{text}");
    let keys: JwkSet = serde_json::from_str(&text).unwrap();
    let key = DecodingKey::from_jwk(keys.find(decode_header(&token).unwrap().kid.as_ref().unwrap()).unwrap()).unwrap();
    let said = claims(&token, &key, Algorithm::ES256, "http://plan.localhost:1").unwrap();
    assert_eq!(
        [&said["iss"], &said["sub"], &said["email"], &said["name"]],
        ["https://example.com/chat", "owner", "me@example.com", "Owner"]
    );
    assert!(said["exp"].as_i64().unwrap() - said["iat"].as_i64().unwrap() == 300 && said["jti"].is_string());
    assert_eq!(claims(&token, &key, Algorithm::ES256, "mine"), None);
    assert!(claims(&shared, &DecodingKey::from_secret(secret.as_bytes()).unwrap(), Algorithm::HS256, "b").is_some());

    let as_session = app.http.get(format!("{}/api/apps", app.url)).bearer_auth(&token);
    assert_eq!(as_session.send().await.unwrap().status(), 401);
}
