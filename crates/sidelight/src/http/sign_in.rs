//! Signing in with the owner's token or an invitation, and signing out.

use std::time::Duration;

use axum::{
    Extension, Json,
    http::{
        HeaderMap, HeaderName, StatusCode,
        header::{CONTENT_SECURITY_POLICY, ORIGIN, SET_COOKIE},
    },
    response::{Html, IntoResponse, Redirect, Response},
};
use cookie::{Cookie, CookieBuilder, SameSite};
use serde::Deserialize;
use serde_json::json;
use sidelight_protocol::{AuditAction, Invitation, InvitationCode, PersonOrigin, Profile, SignIn, SignInOptions};
use sidelight_store::{Audited, OWNER, now};
use utoipa::IntoParams;

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, Query},
    guard::{cookies, require_own_origin},
};
use crate::{
    auth::{Credential, Person, SESSION_LIFETIME, random_token},
    company::Pace,
    homes::Visit,
    site::Authority,
};

const OWN_LINK_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// Whose failed sign-in it is, where nobody is known.
const STRANGER: &str = "";

pub(super) type SetCookie = [(HeaderName, String); 1];

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Link {
    #[serde(default)]
    token: String,
}

/// Learn how people sign in here
#[utoipa::path(get, path = "/api/login", operation_id = "readSignInOptions", security(()), responses((status = OK, body = SignInOptions)))]
pub(super) async fn options(app: AppState) -> Json<SignInOptions> {
    Json(SignInOptions { provider: app.provider.as_ref().map(|provider| provider.settings.name.clone()) })
}

/// Sign a browser in as the owner
#[utoipa::path(get, path = "/login", operation_id = "followSignInLink", security(()), params(Link),
    responses((status = SEE_OTHER, description = "To the web client, with a session cookie if the token is right")))]
pub(super) async fn follow_link(
    app: AppState,
    Extension(host): Extension<Authority>,
    Query(link): Query<Link>,
) -> Result<Response> {
    let home = app.site.base_path();
    if link.token.is_empty() {
        return Ok(Redirect::to(home).into_response());
    }
    // A token with a plus sign, pasted into the link as it is, arrives with a space.
    if !app.auth.is_owner_token(&link.token) && !app.auth.is_owner_token(&link.token.replace(' ', "+")) {
        note_failure(&app, STRANGER, "owner token", "wrong token").await?;
        return Ok(Redirect::to(&format!("{home}?signin=failed")).into_response());
    }
    Ok((start_session(&app, &host, OWNER, "owner token", SESSION_LIFETIME).await?, Redirect::to(home)).into_response())
}

/// Sign a browser in as the owner, from a form
#[utoipa::path(post, path = "/api/login", operation_id = "signIn", security(()), request_body = SignIn,
    responses((status = NO_CONTENT, description = "Sets the session cookie")))]
pub(super) async fn with_token(
    app: AppState,
    Extension(host): Extension<Authority>,
    headers: HeaderMap,
    Body(form): Body<SignIn>,
) -> Result<(StatusCode, SetCookie)> {
    refuse_other_pages(&app, &headers, &host)?;
    if !app.auth.is_owner_token(&form.token) {
        note_failure(&app, STRANGER, "owner token", "wrong token").await?;
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", "That is not this server's token."));
    }
    end_earlier_session(&app, &headers).await?;
    Ok((StatusCode::NO_CONTENT, start_session(&app, &host, OWNER, "owner token", SESSION_LIFETIME).await?))
}

/// Sign a browser in with the code of an invitation
#[utoipa::path(post, path = "/api/login/invitation", operation_id = "acceptInvitation", security(()), request_body = InvitationCode,
    responses((status = NO_CONTENT, description = "Sets the session cookie")))]
pub(super) async fn accept_invitation(
    app: AppState,
    Extension(host): Extension<Authority>,
    headers: HeaderMap,
    Body(form): Body<InvitationCode>,
) -> Result<(StatusCode, SetCookie)> {
    refuse_other_pages(&app, &headers, &host)?;
    let Some(person) = app.store.take_invitation(form.code.trim()).await? else {
        note_failure(&app, STRANGER, "invitation", "wrong, used or expired link").await?;
        let message =
            "This link has been used, has expired, was replaced or is incomplete. Ask an admin for a new one.";
        return Err(ApiError::new(StatusCode::BAD_REQUEST, "bad_invitation", message));
    };
    end_earlier_session(&app, &headers).await?;
    Ok((StatusCode::NO_CONTENT, start_session(&app, &host, &person, "invitation", SESSION_LIFETIME).await?))
}

/// Make a link that signs you in on another device, within ten minutes
#[utoipa::path(post, path = "/api/login/link", operation_id = "makeOwnLink", responses((status = OK, body = Invitation)))]
pub(super) async fn link_for_self(app: AppState, Extension(person): Extension<Person>) -> Result<Json<Invitation>> {
    if person.profile.origin == PersonOrigin::Provider {
        return Err(ApiError::invalid("Sign in on the other device through your identity provider."));
    }
    Ok(Json(invite(&app, &person, person.profile.clone(), OWN_LINK_LIFETIME).await?))
}

/// End this browser's session
#[utoipa::path(post, path = "/api/logout", operation_id = "signOut", responses((status = NO_CONTENT, description = "Signed out")))]
pub(super) async fn sign_out(
    app: AppState,
    Extension(host): Extension<Authority>,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
) -> Result<(StatusCode, SetCookie)> {
    if let Credential::Session(session) = &person.credential {
        app.auth.end_session(session).await?;
        visit.refresh.send_replace(());
        app.store.audit(&person.did(AuditAction::SignOut, "")).await?;
    }
    Ok((StatusCode::NO_CONTENT, session_cookie(&app, &host, String::new(), Duration::ZERO)))
}

/// The code is in the fragment, which reaches no log and no link preview.
pub(super) async fn invite(app: &App, by: &Person, person: Profile, lifetime: Duration) -> Result<Invitation> {
    let (code, expires_at) = (random_token(), now() + lifetime.as_millis() as i64);
    let details = json!({"id": person.id, "role": person.role, "groups": person.groups});
    app.store.audit(&by.did(AuditAction::Invited, &person.name).with(details)).await?;
    app.store.put_invitation(&person.id, &code, expires_at).await?;
    Ok(Invitation { person, url: format!("{}invite#{code}", app.site.home_url()), expires_at })
}

pub(super) async fn start_session(
    app: &App,
    host: &Authority,
    person: &str,
    way: &str,
    lifetime: Duration,
) -> Result<SetCookie> {
    app.store.audit(&Audited::new(person, AuditAction::SignIn, way, "browser")).await?;
    Ok(session_cookie(app, host, app.auth.start_session(person, lifetime).await?, lifetime))
}

/// Its cookie is about to be replaced, and nobody could sign it out after that.
async fn end_earlier_session(app: &App, headers: &HeaderMap) -> Result<()> {
    for session in cookies(headers, &app.site.cookie_name()) {
        app.auth.end_session(&session).await?;
    }
    Ok(())
}

/// Strangers share one allowance, so that they cannot fill the log.
pub(super) async fn note_failure(app: &App, person: &str, way: &str, why: &str) -> Result<()> {
    metrics::counter!("sidelight_failed_sign_ins_total").increment(1);
    if app.paces.take(STRANGER, Pace::Message).is_ok() {
        let entry = Audited::new(person, AuditAction::SignIn, way, "browser").with(json!({"reason": why}));
        app.store.audit(&entry.ending("failed")).await?;
    }
    Ok(())
}

/// Goes on to `url` from a page of this site. After a redirect from another site, the session's cookie is not sent.
pub(super) fn onward(url: &str) -> Response {
    let url = html_escape::encode_double_quoted_attribute(url);
    let page = format!(
        r#"<!doctype html><meta name="color-scheme" content="light dark"><meta http-equiv="refresh" content="0;url={url}"><title>Signing in</title>"#
    );
    ([(CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'")], Html(page)).into_response()
}

fn refuse_other_pages(app: &App, headers: &HeaderMap, host: &Authority) -> Result<()> {
    if headers.contains_key(ORIGIN) { require_own_origin(app, headers, Some(host)) } else { Ok(()) }
}

pub(super) fn private_cookie(
    app: &App,
    host: &Authority,
    name: String,
    value: String,
    lifetime: Duration,
) -> CookieBuilder<'static> {
    Cookie::build((name, value))
        .path(app.site.base_path().to_owned())
        .http_only(true)
        .secure(app.site.needs_secure_cookie(host))
        .max_age(cookie::time::Duration::seconds(lifetime.as_secs() as i64))
}

fn session_cookie(app: &App, host: &Authority, value: String, lifetime: Duration) -> SetCookie {
    [(
        SET_COOKIE,
        private_cookie(app, host, app.site.cookie_name(), value, lifetime).same_site(SameSite::Strict).to_string(),
    )]
}
