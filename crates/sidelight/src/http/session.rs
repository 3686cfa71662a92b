//! Signing in and out, and the person's settings.

use std::time::Duration;

use axum::{
    Extension, Json,
    http::{
        HeaderMap, HeaderName, StatusCode,
        header::{ORIGIN, SET_COOKIE},
    },
    response::{IntoResponse, Redirect, Response},
};
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use sidelight_protocol::{Session, Settings, SettingsPatch, SignIn};
use utoipa::IntoParams;

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Body, Query},
    guard::{Person, require_own_origin},
};
use crate::{VERSION, auth::SESSION_LIFETIME, site::Authority};

type SetCookie = [(HeaderName, String); 1];

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Link {
    #[serde(default)]
    token: String,
}

/// Sign a browser in
#[utoipa::path(get, path = "/login", operation_id = "followSignInLink", security(()), params(Link),
    responses((status = SEE_OTHER, description = "To the web client, with a session cookie if the token is right")))]
pub(super) async fn follow_link(
    app: AppState,
    Extension(host): Extension<Authority>,
    Query(link): Query<Link>,
) -> Result<Response> {
    let home = app.site.base_path();
    // A token with a plus sign, pasted into the link as it is, arrives with a space.
    let person =
        app.auth.person_with_token(&link.token).or_else(|| app.auth.person_with_token(&link.token.replace(' ', "+")));
    Ok(match person {
        Some(person) => (start_session(&app, &host, person).await?, Redirect::to(home)).into_response(),
        None => Redirect::to(&format!("{home}?signin=failed")).into_response(),
    })
}

/// Sign a browser in from a form
#[utoipa::path(post, path = "/api/login", operation_id = "signIn", security(()), request_body = SignIn,
    responses((status = NO_CONTENT, description = "Sets the session cookie")))]
pub(super) async fn sign_in(
    app: AppState,
    Extension(host): Extension<Authority>,
    headers: HeaderMap,
    Body(form): Body<SignIn>,
) -> Result<(StatusCode, SetCookie)> {
    if headers.contains_key(ORIGIN) {
        require_own_origin(&app, &headers, Some(&host))?;
    }
    let wrong = || ApiError::new(StatusCode::UNAUTHORIZED, "unauthorized", "That is not this server's token.");
    let person = app.auth.person_with_token(&form.token).ok_or_else(wrong)?;
    Ok((StatusCode::NO_CONTENT, start_session(&app, &host, person).await?))
}

/// End this browser's session
#[utoipa::path(post, path = "/api/logout", operation_id = "signOut", responses((status = NO_CONTENT, description = "Signed out")))]
pub(super) async fn sign_out(
    app: AppState,
    Extension(host): Extension<Authority>,
    Extension(person): Extension<Person>,
) -> Result<(StatusCode, SetCookie)> {
    if let Some(session) = &person.session {
        app.auth.end_session(session).await?;
        // Each socket then checks its own session.
        app.refresh.send_replace(());
    }
    Ok((StatusCode::NO_CONTENT, set_cookie(&app, &host, String::new(), Duration::ZERO)))
}

/// Read the version, settings and limits
#[utoipa::path(get, path = "/api/session", operation_id = "readSession", responses((status = OK, body = Session)))]
pub(super) async fn read(
    app: AppState,
    Extension(host): Extension<Authority>,
    Extension(person): Extension<Person>,
) -> Result<Json<Session>> {
    let probe_origin = app.site.frame_origin("probe", &host);
    Ok(Json(Session {
        version: VERSION.to_owned(),
        settings: app.store.settings(&person.id).await?,
        limits: app.limits,
        config_file: app.config_file.as_ref().map(|path| path.display().to_string()),
        frame_probe_url: probe_origin.map(|origin| format!("{origin}{}frames/probe", app.site.base_path())),
    }))
}

/// Change settings
#[utoipa::path(patch, path = "/api/settings", operation_id = "changeSettings", request_body = SettingsPatch,
    responses((status = OK, body = Settings)))]
pub(super) async fn change_settings(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(patch): Body<SettingsPatch>,
) -> Result<Json<Settings>> {
    let mut settings = app.store.settings(&person.id).await?;
    settings.views = patch.views.unwrap_or(settings.views);
    settings.sending_sources = patch.sending_sources.unwrap_or(settings.sending_sources);
    app.store.put_settings(&person.id, &settings).await?;
    app.refresh.send_replace(());
    Ok(Json(settings))
}

async fn start_session(app: &App, host: &Authority, person: &str) -> Result<SetCookie> {
    Ok(set_cookie(app, host, app.auth.start_session(person).await?, SESSION_LIFETIME))
}

fn set_cookie(app: &App, host: &Authority, value: String, lifetime: Duration) -> SetCookie {
    let cookie = Cookie::build((app.site.cookie_name(), value))
        .path(app.site.base_path())
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(app.site.needs_secure_cookie(host))
        .max_age(cookie::time::Duration::seconds(lifetime.as_secs() as i64));
    [(SET_COOKIE, cookie.to_string())]
}
