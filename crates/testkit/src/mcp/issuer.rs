//! An OAuth issuer beside the server. It signs in whoever opens its page, and each refresh token works once.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use axum::{
    Form, Json, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::server::Server;

const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

type Fields = HashMap<String, String>;

#[derive(Default)]
pub(super) struct Grants {
    /// The PKCE challenge of each code.
    codes: HashMap<String, String>,
    pub access_tokens: HashSet<String>,
    pub refresh_tokens: HashSet<String>,
}

pub(super) fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route(RESOURCE_METADATA, get(describe_resource))
        .route("/.well-known/oauth-authorization-server", get(describe_issuer))
        .route("/register", post(register))
        .route("/authorize", get(authorize))
        .route("/token", post(token))
}

/// The refusal of a request that has no valid token.
pub(super) fn challenge(server: &Server, headers: &HeaderMap) -> Option<Response> {
    let token = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    let is_valid = token.is_some_and(|token| server.grants.lock().access_tokens.contains(token));
    let challenge = format!("Bearer resource_metadata=\"{}{RESOURCE_METADATA}\"", origin(headers));
    (!is_valid).then(|| (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)]).into_response())
}

fn origin(headers: &HeaderMap) -> String {
    format!("http://{}", headers[header::HOST].to_str().unwrap_or_default())
}

async fn describe_resource(headers: HeaderMap) -> Json<Value> {
    let origin = origin(&headers);
    Json(json!({"resource": format!("{origin}/mcp"), "authorization_servers": [origin]}))
}

async fn describe_issuer(headers: HeaderMap) -> Json<Value> {
    let origin = origin(&headers);
    Json(json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/authorize"),
        "token_endpoint": format!("{origin}/token"),
        "registration_endpoint": format!("{origin}/register"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
    }))
}

async fn register(State(server): State<Arc<Server>>, Json(mut client): Json<Value>) -> (StatusCode, Json<Value>) {
    client["client_id"] = server.new_id().into();
    (StatusCode::CREATED, Json(client))
}

async fn authorize(State(server): State<Arc<Server>>, Query(query): Query<Fields>) -> Redirect {
    let code = server.new_id();
    server.grants.lock().codes.insert(code.clone(), query["code_challenge"].clone());
    let back = Url::parse_with_params(&query["redirect_uri"], [("code", &code), ("state", &query["state"])]);
    Redirect::to(back.expect("the client names where to return").as_str())
}

async fn token(State(server): State<Arc<Server>>, Form(form): Form<Fields>) -> (StatusCode, Json<Value>) {
    let is_refresh = form["grant_type"] == "refresh_token";
    if is_refresh {
        server.report(json!({"event": "refresh"}));
        server.hold_at(server.options.hold_refresh.as_deref()).await;
    }
    let mut grants = server.grants.lock();
    let is_valid = if is_refresh {
        grants.refresh_tokens.remove(&form["refresh_token"])
    } else {
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&form["code_verifier"]));
        grants.codes.remove(&form["code"]) == Some(challenge)
    };
    if !is_valid {
        return (StatusCode::BAD_REQUEST, Json(json!({"error": "invalid_grant"})));
    }
    let [access, refresh] = ["access", "refresh"].map(|kind| format!("{kind}-token-{}", server.new_id()));
    grants.access_tokens.insert(access.clone());
    grants.refresh_tokens.insert(refresh.clone());
    let tokens = json!({"token_type": "Bearer", "access_token": access, "refresh_token": refresh, "expires_in": 3600});
    (StatusCode::OK, Json(tokens))
}
