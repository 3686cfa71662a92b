//! The inbox, and the browsers that show a person's notifications.

use axum::{Extension, Json, http::StatusCode};
use sidelight_outbound::Subscription;
use sidelight_protocol::{
    Inbox, InboxItem, NewPushSubscription, PushNotice, PushSettings, PushSubscriptionInfo, PushTarget,
};
use sidelight_store::{hash, now};

use super::{
    AppState,
    error::{ApiError, Result},
    extract::{Body, Path, one_line},
};
use crate::{auth::Person, notifications::in_words};

const MOST_ITEMS: usize = 500;
const MOST_SUBSCRIPTIONS: usize = 20;
const LONGEST_ENDPOINT: usize = 4096;

/// List the open asks of all your threads
#[utoipa::path(get, path = "/api/inbox", operation_id = "readInbox", responses((status = OK, body = Inbox)))]
pub(super) async fn inbox(app: AppState, Extension(person): Extension<Person>) -> Result<Json<Inbox>> {
    let asks = app.store.open_asks(&person.id).await?.into_iter().take(MOST_ITEMS);
    Ok(Json(Inbox { items: asks.map(|(thread, ask)| InboxItem { summary: in_words(&ask), thread, ask }).collect() }))
}

/// Read the key to subscribe with, and your subscriptions
#[utoipa::path(get, path = "/api/push", operation_id = "readPush", responses((status = OK, body = PushSettings)))]
pub(super) async fn list(app: AppState, Extension(person): Extension<Person>) -> Result<Json<PushSettings>> {
    let subscriptions = app
        .store
        .push_subscriptions(&app.auth.subscriber(&person.id))
        .await?
        .into_iter()
        .map(|(info, _)| info)
        .collect();
    Ok(Json(PushSettings { key: app.devices.pusher().await?.public_key(), subscriptions }))
}

/// Have a browser notified
#[utoipa::path(post, path = "/api/push", operation_id = "subscribe", request_body = NewPushSubscription,
    responses((status = OK, body = PushSubscriptionInfo)))]
pub(super) async fn subscribe(
    app: AppState,
    Extension(person): Extension<Person>,
    Body(new): Body<NewPushSubscription>,
) -> Result<Json<PushSubscriptionInfo>> {
    let NewPushSubscription { endpoint, p256dh, auth, name } = new;
    let is_valid = endpoint.len() <= LONGEST_ENDPOINT && Subscription::new(&endpoint, &p256dh, &auth).is_ok();
    let url =
        endpoint.parse().ok().filter(|_| is_valid).ok_or(ApiError::invalid("That is not a browser's subscription."))?;
    let refused = |error| ApiError::invalid(format!("That push service cannot be used: {error}."));
    sidelight_outbound::check(app.reach_of(&person.id), &url).map_err(refused)?;
    let info = PushSubscriptionInfo {
        id: hash(&endpoint),
        name: one_line(&name, 80, "A device needs a name")?,
        created_at: now(),
    };
    let held = app.store.push_subscriptions(&app.auth.subscriber(&person.id)).await?;
    if held.iter().filter(|(other, _)| other.id != info.id).count() >= MOST_SUBSCRIPTIONS {
        return Err(ApiError::over_limit(format!(
            "At most {MOST_SUBSCRIPTIONS} devices can be notified. Remove one first."
        )));
    }
    app.store
        .put_push_subscription(&app.auth.subscriber(&person.id), &info, &PushTarget { endpoint, p256dh, auth })
        .await?;
    Ok(Json(info))
}

/// Stop notifying a browser
#[utoipa::path(delete, path = "/api/push/{id}", operation_id = "unsubscribe", responses((status = NO_CONTENT, description = "Removed")))]
pub(super) async fn unsubscribe(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let was_there = app.store.delete_push_subscription(&app.auth.subscriber(&person.id), &id).await?;
    was_there.then_some(StatusCode::NO_CONTENT).ok_or(ApiError::not_found("subscription"))
}

/// Send a browser a notification, to see that it arrives
#[utoipa::path(post, path = "/api/push/{id}/test", operation_id = "testPush",
    responses((status = NO_CONTENT, description = "The push service took it")))]
pub(super) async fn test(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<StatusCode> {
    let found = app
        .store
        .push_subscriptions(&app.auth.subscriber(&person.id))
        .await?
        .into_iter()
        .find(|(info, _)| info.id == id);
    let (_, target) = found.ok_or(ApiError::not_found("subscription"))?;
    let [title, body, path, tag] =
        ["Sidelight", "Notifications reach this device.", "settings", "test"].map(str::to_owned);
    let failed = |why| ApiError::new(StatusCode::FAILED_DEPENDENCY, "push_failed", format!("The push failed: {why}."));
    app.push(&person.id, &id, &target, &PushNotice { title, body, path, tag }).await.map_err(failed)?;
    Ok(StatusCode::NO_CONTENT)
}
