//! A person's API tokens.

use axum::{Extension, Json, http::StatusCode};
use serde_json::json;
use sidelight_protocol::{ApiToken, ApiTokenList, AuditAction, MintedApiToken, NewApiToken};
use sidelight_store::{now, ordered_id};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, one_line},
};
use crate::{
    auth::{API_TOKEN_PREFIX, Person, random_token},
    homes::Visit,
};

const LONGEST_NAME: usize = 80;
const MOST_TOKENS: usize = 100;
const USUAL_DAYS: u32 = 90;
const MOST_DAYS: u32 = 366;

/// The name for one more token, of someone who has `held` of its kind.
pub(super) fn admit_new(name: &str, held: usize) -> Result<String> {
    if held >= MOST_TOKENS {
        return Err(ApiError::over_limit(format!("You can have at most {MOST_TOKENS} tokens. Revoke one first.")));
    }
    one_line(name, LONGEST_NAME, "A token needs a name")
}

/// List your API tokens
#[utoipa::path(get, path = "/api/tokens", operation_id = "listTokens", responses((status = OK, body = ApiTokenList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Result<Json<ApiTokenList>> {
    Ok(Json(ApiTokenList { tokens: app.store.api_tokens(&person.id).await? }))
}

/// Make an API token
#[utoipa::path(post, path = "/api/tokens", operation_id = "mintToken", request_body = NewApiToken, responses((status = OK, body = MintedApiToken)))]
pub(super) async fn mint(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(new): Body<NewApiToken>,
) -> Result<Json<MintedApiToken>> {
    let name = admit_new(&new.name, app.store.api_tokens(&person.id).await?.len())?;
    let (mut scopes, days) = (new.scopes, new.days.unwrap_or(USUAL_DAYS));
    scopes.sort();
    scopes.dedup();
    if scopes.is_empty() {
        return Err(ApiError::invalid("A token needs at least one scope: read, send or approve."));
    }
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(ApiError::invalid(format!("A token lasts from 1 to {MOST_DAYS} days.")));
    }
    let (created_at, token) = (now(), format!("{API_TOKEN_PREFIX}{}", random_token()));
    let expires_at = created_at + i64::from(days) * 24 * 60 * 60 * 1000;
    let info = ApiToken { id: ordered_id("tok"), name, scopes, created_at, expires_at, used_at: None };
    let details = json!({"id": info.id, "kind": "api", "scopes": info.scopes, "days": days});
    app.store.audit(&person.did(AuditAction::TokenMinted, &info.name).with(details)).await?;
    app.store.put_api_token(&person.id, &info, &token).await?;
    Ok(Json(MintedApiToken { info, token }))
}

/// Revoke an API token, and end its streams
#[utoipa::path(delete, path = "/api/tokens/{id}", operation_id = "revokeToken", responses((status = NO_CONTENT, description = "Revoked")))]
pub(super) async fn revoke(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let name = app.store.delete_api_token(&person.id, &id).await?.ok_or(ApiError::not_found("token"))?;
    visit.refresh.send_replace(());
    app.store.audit(&person.did(AuditAction::TokenRevoked, &name).with(json!({"id": id, "kind": "api"}))).await?;
    Ok(StatusCode::NO_CONTENT)
}
