//! Signing in through the identity provider. The attempt travels in a signed cookie, so it is bound to the browser
//! that began it, and any instance can finish it.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    http::{HeaderMap, header::SET_COOKIE},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use cookie::SameSite;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sidelight_protocol::{AuditAction, PersonRole, Timestamp};
use sidelight_store::{Audited, PersonChange, now};
use sidelight_threads::clip;
use url::Url;
use utoipa::IntoParams;

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::Query,
    guard::cookies,
    sign_in::{note_failure, onward, private_cookie, start_session},
};
use crate::{
    company::{Attempt, Claims, Provider},
    homes::Notice,
    site::Authority,
};

/// Under the home URL. Providers have it on record, so it must never change.
pub(crate) const PROVIDER_RETURN: &str = "login/callback";
const ATTEMPT_LIFETIME: Duration = Duration::from_secs(15 * 60);
const LONGEST_NEXT: usize = 1000;
const WAY: &str = "identity provider";

#[derive(Serialize, Deserialize)]
struct Pending {
    attempt: Attempt,
    next: String,
    expires_at: Timestamp,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Departure {
    /// The page of the web client to come back to.
    next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Return {
    #[serde(default)]
    state: String,
    code: Option<String>,
    error: Option<String>,
    iss: Option<String>,
}

fn provider(app: &App) -> Result<&Provider> {
    app.provider.as_ref().ok_or(ApiError::not_found("identity provider"))
}

/// Each attempt has a cookie of its own, so that two tabs do not spoil one another's.
fn cookie_name(app: &App, state: &str) -> String {
    format!("{}_login_{}", app.site.cookie_name(), &sidelight_store::hash(state)[..12])
}

/// Begin a sign-in at the identity provider
#[utoipa::path(get, path = "/login/provider", operation_id = "beginProviderSignIn", security(()), params(Departure),
    responses((status = SEE_OTHER, description = "To the provider")))]
pub(super) async fn begin(
    app: AppState,
    Extension(host): Extension<Authority>,
    Query(query): Query<Departure>,
) -> Result<Response> {
    let (attempt, page) = match provider(&app)?.begin().await {
        Ok(begun) => begun,
        Err(error) => return fail(&app, "", "provider", &format!("{error:#}")).await,
    };
    let home = app.site.home_url();
    let next = query.next.and_then(|next| Url::parse(&home).ok()?.join(&next).ok()).map(String::from);
    let next = next.filter(|next| next.starts_with(&home) && next.len() <= LONGEST_NEXT).unwrap_or(home);
    let name = cookie_name(&app, &attempt.state);
    let pending = Pending { attempt, next, expires_at: now() + ATTEMPT_LIFETIME.as_millis() as i64 };
    let value = app.sign_in_signer.sign(&pending).map_err(ApiError::internal)?;
    let cookie = private_cookie(&app, &host, name, value, ATTEMPT_LIFETIME).same_site(SameSite::Lax);
    Ok(([(SET_COOKIE, cookie.to_string())], Redirect::to(page.as_str())).into_response())
}

/// Where the identity provider sends the browser back
#[utoipa::path(get, path = "/login/callback", operation_id = "finishProviderSignIn", security(()), params(Return),
    responses((status = OK, description = "Sets the session cookie and goes on; a failure goes to `/?signin=REASON`")))]
pub(super) async fn finish(
    app: AppState,
    Extension(host): Extension<Authority>,
    headers: HeaderMap,
    Query(returned): Query<Return>,
) -> Result<Response> {
    let (provider, name) = (provider(&app)?, cookie_name(&app, &returned.state));
    let pending = cookies(&headers, &name).iter().find_map(|value| app.sign_in_signer.verify::<Pending>(value));
    let Some(pending) = pending.filter(|it| it.attempt.state == returned.state && it.expires_at > now()) else {
        return fail(&app, "", "expired", "it began in another browser, at another address, or too long ago").await;
    };
    let is_own = returned.iss.as_ref().is_none_or(|issuer| issuer.trim_end_matches('/') == provider.settings.issuer);
    let response = match returned.code.filter(|_| is_own) {
        None => {
            fail(&app, "", "refused", clip(returned.error.as_deref().unwrap_or("no code from this provider"), 100))
                .await?
        }
        Some(code) => match provider.finish(&pending.attempt, &code).await {
            Ok(claims) => admit(&app, &host, provider, claims, &pending.next).await?,
            Err(error) => fail(&app, "", "provider", &format!("{error:#}")).await?,
        },
    };
    let spent = private_cookie(&app, &host, name, String::new(), Duration::ZERO);
    Ok((AppendHeaders([(SET_COOKIE, spent.to_string())]), response).into_response())
}

async fn admit(app: &Arc<App>, host: &Authority, provider: &Provider, claims: Claims, next: &str) -> Result<Response> {
    let (settings, Claims { subject, name, email, groups }) = (&provider.settings, &claims);
    let is_in = |named: &Vec<String>| named.iter().any(|group| groups.contains(group));
    let is_admin = settings.admin_groups.as_ref().map(is_in);
    let is_allowed = settings.allowed_groups.as_ref().is_none_or(is_in) || is_admin == Some(true);
    let known = app.store.person_with_subject(subject).await?;
    let outsider = format!("{name} is in none of oidc.allowed_groups; their groups are {groups:?}");
    if !is_allowed && known.is_none() {
        return fail(app, "", "not_allowed", &outsider).await;
    }
    let id = app.store.find_or_add_person(Some(subject)).await?;
    let role = is_admin.map(|is_admin| if is_admin { PersonRole::Admin } else { PersonRole::Member });
    let change =
        PersonChange { name: Some(name), email: Some(email), groups: Some(groups), role, ..PersonChange::default() };
    let change = PersonChange { signs_out: !is_allowed, ..change };
    let profile = app.store.change_person(&id, &change).await?.ok_or(ApiError::not_found("person"))?;
    if !is_allowed {
        let entry = Audited::new(&id, AuditAction::TokenRevoked, "all sessions, tokens and browsers", WAY);
        app.store.audit(&entry).await?;
        app.announce(Notice::TurnedAway(id.clone())).await?;
    }
    if known.is_none_or(|known| (known.role, known.groups) != (profile.role, profile.groups.clone())) {
        let details = json!({"id": id, "role": profile.role, "groups": groups});
        app.store.audit(&Audited::new(&id, AuditAction::PersonChanged, name, WAY).with(details)).await?;
        app.announce(Notice::PersonChanged(id.clone())).await?;
    }
    match (profile.disabled, is_allowed) {
        (true, _) => fail(app, &id, "disabled", "the person is disabled").await,
        (_, false) => fail(app, &id, "not_allowed", &outsider).await,
        _ => Ok((start_session(app, host, &id, WAY, settings.session_lifetime).await?, onward(next)).into_response()),
    }
}

/// The web client has words for each `reason`. `why` is for the operator.
async fn fail(app: &App, person: &str, reason: &str, why: &str) -> Result<Response> {
    tracing::warn!(why, "a sign-in through the identity provider failed");
    note_failure(app, person, WAY, clip(why, 1000)).await?;
    Ok(Redirect::to(&format!("{}?signin={reason}", app.site.base_path())).into_response())
}
