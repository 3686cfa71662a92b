//! Health, readiness and metrics.

use std::{sync::LazyLock, time::Duration};

use axum::http::{HeaderMap, StatusCode, header::CONTENT_TYPE};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::time::timeout;

use super::{
    AppState,
    error::{ApiError, Result},
    guard::{bearer_token, identify},
};
use crate::{Environment, VERSION, auth::is_same_secret};

const STORE_PATIENCE: Duration = Duration::from_secs(2);
const BUCKET_SECONDS: [f64; 9] = [0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0];

/// Absent if a program that embeds Sidelight records metrics itself.
static RECORDER: LazyLock<Option<PrometheusHandle>> =
    LazyLock::new(|| PrometheusBuilder::new().set_buckets(&BUCKET_SECONDS).ok()?.install_recorder().ok());

pub(crate) struct Monitor {
    token: Option<String>,
    recorder: Option<&'static PrometheusHandle>,
}

impl Monitor {
    pub fn new(environment: &Environment) -> Self {
        let token = environment.get("SIDELIGHT_METRICS_TOKEN").map(|token| token.trim().to_owned());
        Self { token: token.filter(|token| !token.is_empty()), recorder: RECORDER.as_ref() }
    }

    /// Times pile up until they are put in their buckets.
    pub fn tidy(&self) {
        self.recorder.into_iter().for_each(PrometheusHandle::run_upkeep);
    }
}

/// Counts one open connection, until it is dropped.
pub(super) struct Counted(metrics::Gauge);

impl Counted {
    pub fn new(kind: &'static str) -> Self {
        let gauge = metrics::gauge!("sidelight_connections", "kind" => kind);
        gauge.increment(1);
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}

/// Check that the server is up
#[utoipa::path(get, path = "/healthz", operation_id = "health", security(()), responses((status = OK, body = String)))]
pub(super) async fn health() -> &'static str {
    "ok"
}

/// Check that this instance should get requests: it is not draining, and its database answers
#[utoipa::path(get, path = "/readyz", operation_id = "readiness", security(()), responses((status = OK, body = String)))]
pub(super) async fn readiness(app: AppState) -> Result<&'static str> {
    let unready = |code, message| Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, code, message));
    if app.homes.draining.is_cancelled() {
        return unready("draining", "This instance is stopping.");
    }
    match timeout(STORE_PATIENCE, app.store.ping()).await {
        Ok(Ok(())) => Ok("ready"),
        _ => unready("store_unavailable", "The database is out of reach."),
    }
}

/// Read this instance's Prometheus metrics, with SIDELIGHT_METRICS_TOKEN or as an admin
#[utoipa::path(get, path = "/metrics", operation_id = "readMetrics", responses((status = OK, body = String)))]
pub(super) async fn metrics(app: AppState, headers: HeaderMap) -> Result<impl axum::response::IntoResponse> {
    let tokens = bearer_token(&headers).zip(app.monitor.token.as_ref());
    if !tokens.is_some_and(|(given, known)| is_same_secret(given.trim(), known))
        && !identify(&app, &headers).await?.is_some_and(|person| person.is_admin())
    {
        return Err(ApiError::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "Send SIDELIGHT_METRICS_TOKEN as a bearer token.",
        ));
    }
    metrics::gauge!("sidelight_info", "version" => VERSION).set(1);
    metrics::gauge!("sidelight_people").set(app.homes.people().len() as f64);
    metrics::gauge!("sidelight_open_turns").set(app.threads.turns().len() as f64);
    let text = app.monitor.recorder.ok_or(ApiError::not_found("metrics on this route"))?.render();
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4")], text))
}
