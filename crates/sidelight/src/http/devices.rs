//! A person's paired browsers.

use axum::{
    Extension, Json,
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    response::IntoResponse,
};
use serde_json::json;
use sidelight_protocol::{AuditAction, DeviceList, DevicePick, NewSiteAllowance, Pairing, ThreadDevice};
use sidelight_threads::{Resource, clip};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path},
};
use crate::{auth::Person, site::Authority};

/// List the paired browsers
#[utoipa::path(get, path = "/api/devices", operation_id = "listDevices", responses((status = OK, body = DeviceList)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Result<Json<DeviceList>> {
    Ok(Json(DeviceList { devices: app.devices.list(&person.id).await? }))
}

/// Make a code that pairs one browser
#[utoipa::path(post, path = "/api/devices/pairing", operation_id = "makePairingCode", responses((status = OK, body = Pairing)))]
pub(super) async fn offer_pairing(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(host): Extension<Authority>,
) -> Result<Json<Pairing>> {
    app.require(&person, Resource::Browser, "pair a browser")?;
    let address = app.site.public_url().map_or_else(|| format!("http://{host}/"), ToString::to_string);
    Ok(Json(app.devices.offer_pairing(&person.id, &address).await?))
}

/// Unpair a browser, and end its connection
#[utoipa::path(delete, path = "/api/devices/{id}", operation_id = "revokeDevice",
    responses((status = NO_CONTENT, description = "Revoked")))]
pub(super) async fn revoke(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    app.devices
        .revoke(&person.id, &id, &person.surface())
        .await?
        .then_some(StatusCode::NO_CONTENT)
        .ok_or(ApiError::not_found("device"))
}

/// Download the extension
#[utoipa::path(get, path = "/api/devices/extension.zip", operation_id = "downloadExtension",
    responses((status = OK, description = "The unpacked extension", content_type = "application/zip")))]
pub(super) async fn download() -> Result<impl IntoResponse> {
    let headers =
        [(CONTENT_TYPE, "application/zip"), (CONTENT_DISPOSITION, "attachment; filename=sidelight-extension.zip")];
    Ok((headers, crate::extension::zip().map_err(ApiError::internal)?))
}

/// Read which browser a thread uses
#[utoipa::path(get, path = "/api/threads/{id}/device", operation_id = "readThreadDevice", responses((status = OK, body = ThreadDevice)))]
pub(super) async fn of_thread(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<ThreadDevice>> {
    let thread = app.threads.open(&person.id, &id).await?;
    Ok(Json(app.devices.of_thread(&person.id, thread.id()).await?))
}

/// Choose the browser that a thread uses
#[utoipa::path(post, path = "/api/threads/{id}/device", operation_id = "pickThreadDevice", request_body = DevicePick,
    responses((status = OK, body = ThreadDevice)))]
pub(super) async fn pick(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
    Body(pick): Body<DevicePick>,
) -> Result<Json<ThreadDevice>> {
    let thread = app.threads.open(&person.id, &id).await?;
    if !app.devices.pick(&person.id, thread.id(), pick.device_id.as_deref()).await? {
        return Err(ApiError::not_found("device"));
    }
    Ok(Json(app.devices.of_thread(&person.id, thread.id()).await?))
}

/// Allow ordinary clicks and typing on a site
#[utoipa::path(post, path = "/api/allowances", operation_id = "allowSite", request_body = NewSiteAllowance,
    responses((status = NO_CONTENT, description = "Allowed")))]
pub(super) async fn allow_site(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(new): Body<NewSiteAllowance>,
) -> Result<StatusCode> {
    sidelight_surfaces::allow_site(&app.store, &person.id, &new.site).await?;
    app.store.audit(&person.did(AuditAction::Allowed, "site").with(json!({"site": clip(&new.site, 300)}))).await?;
    Ok(StatusCode::NO_CONTENT)
}
