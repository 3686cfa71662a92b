//! Who is signed in, and their settings.

use axum::{Extension, Json};
use serde_json::json;
use sidelight_protocol::{Abilities, AuditAction, Session, Settings, SettingsPatch};
use sidelight_threads::{Resource, clip};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::Body,
};
use crate::{VERSION, auth::Person, homes::Visit, site::Authority};

/// Read who you are, your settings, the version and the limits
#[utoipa::path(get, path = "/api/session", operation_id = "readSession", responses((status = OK, body = Session)))]
pub(super) async fn read(
    app: AppState,
    Extension(host): Extension<Authority>,
    Extension(person): Extension<Person>,
) -> Result<Json<Session>> {
    let probe_origin = app.site.frame_origin("probe", &host);
    let [browser, own_servers] = [Resource::Browser, Resource::OwnServers].map(|what| app.permits(&person, what));
    Ok(Json(Session {
        version: VERSION.to_owned(),
        abilities: Abilities { browser, own_servers },
        credits: app.rules.pricing.is_some(),
        voice: app.voice.is_some(),
        settings: app.store.settings(&person.id).await?,
        limits: app.limits,
        config_file: app.config_file.as_ref().filter(|_| person.is_admin()).map(|path| path.display().to_string()),
        frame_probe_url: probe_origin.map(|origin| format!("{origin}{}frames/probe", app.site.base_path())),
        person: person.profile,
    }))
}

/// Change settings
#[utoipa::path(patch, path = "/api/settings", operation_id = "changeSettings", request_body = SettingsPatch,
    responses((status = OK, body = Settings)))]
pub(super) async fn change_settings(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    Body(patch): Body<SettingsPatch>,
) -> Result<Json<Settings>> {
    let mut settings = app.store.settings(&visit.person).await?;
    let most = app.limits.instructions_chars;
    if patch.instructions.as_ref().is_some_and(|text| text.chars().count() > most) {
        return Err(ApiError::over_limit(format!(
            "Instructions can have at most {most} characters (limits.instructions_chars)."
        )));
    }
    settings.instructions = patch.instructions.map_or(settings.instructions, |text| text.trim().to_owned());
    settings.views = patch.views.unwrap_or(settings.views);
    if let Some(sources) = patch.sending_sources {
        let named: Vec<&str> = sources.iter().take(100).map(|source| clip(source, 100)).collect();
        app.store.audit(&person.did(AuditAction::Allowed, "apps' messages").with(json!({"sources": named}))).await?;
        settings.sending_sources = sources;
    }
    app.store.put_settings(&visit.person, &settings).await?;
    visit.refresh.send_replace(());
    Ok(Json(settings))
}
