//! Passing a request to its person's home, and serving those that other instances pass here.

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::Body,
    extract::Request,
    http::{Extensions, StatusCode, Version, header},
    response::Response,
};
use futures::StreamExt;
use hyper::{client, server, upgrade};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use sidelight_threads::ThreadError;
use tokio::io::DuplexStream;

use super::{
    App,
    error::{ApiError, Result},
};
use crate::{
    auth::Person,
    homes::{Greeting, Home, Visit},
    site::{Authority, Place},
};

/// What the instance that took a request has found out, among the extensions of one that it has passed on.
#[derive(Clone)]
pub(super) struct Passed {
    pub person: Option<Person>,
    visit: Visit,
}

pub(super) async fn find_home(app: &App, owner: &str, person: Option<&Person>, request: &Extensions) -> Result<Home> {
    match request.get::<Passed>() {
        Some(passed) if passed.visit.person == owner => Ok(Home::Here(passed.visit.clone())),
        Some(_) => Err(ThreadError::Closed.into()),
        None => {
            let host = || request.get::<Authority>().map(ToString::to_string).unwrap_or_default();
            Ok(app
                .homes
                .find(|| Greeting { owner: owner.to_owned(), person: person.cloned(), host: host() }, owner)
                .await?)
        }
    }
}

/// Works as a reverse proxy does, also for a WebSocket.
pub(super) async fn pass_on(app: &App, line: DuplexStream, mut request: Request) -> Result<Response> {
    let lost = |_| {
        let message = "The instance that had this request has stopped. It may have taken effect; check, and try again.";
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "instance_lost", message)
    };
    let (mut sender, connection) = client::conn::http1::handshake(TokioIo::new(line)).await.map_err(lost)?;
    tokio::spawn(connection.with_upgrades());
    let client_side = upgrade::on(&mut request);
    *request.version_mut() = Version::HTTP_11;
    let mut response = sender.send_request(request).await.map_err(lost)?;
    let stopped = app.stopped.clone();
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let home_side = upgrade::on(&mut response);
        tokio::spawn(stopped.run_until_cancelled_owned(async move {
            let (client, home) = tokio::try_join!(client_side, home_side).ok()?;
            let ((mut from_client, mut to_client), (mut from_home, mut to_home)) =
                (tokio::io::split(TokioIo::new(client)), tokio::io::split(TokioIo::new(home)));
            tokio::select! {
                sent = tokio::io::copy(&mut from_client, &mut to_home) => sent.ok(),
                sent = tokio::io::copy(&mut from_home, &mut to_client) => sent.ok(),
            }
        }));
        return Ok(response.map(|_| Body::empty()));
    }
    for name in [header::CONNECTION, header::TRANSFER_ENCODING] {
        response.headers_mut().remove(name);
    }
    let is_endless = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "text/event-stream");
    Ok(response.map(|body| match is_endless {
        true => Body::from_stream(Body::new(body).into_data_stream().take_until(stopped.cancelled_owned())),
        false => Body::new(body),
    }))
}

#[expect(clippy::disallowed_methods, reason = "it only wraps the table's routes")]
pub(crate) async fn serve_line(app: Arc<App>, routes: Router, mut line: DuplexStream) -> Option<()> {
    let (Greeting { person, host, .. }, visit) = Greeting::accept(&app.homes, &mut line).await?;
    let (host, passed) = (Authority::parse(&host)?, Passed { person, visit });
    // Around the router rather than on it, which would make each route anew.
    let routes = Router::new().fallback_service(routes);
    let routes = routes.layer((Extension(Place::Chat(host.clone())), Extension(host), Extension(passed)));
    let connection =
        server::conn::http1::Builder::new().serve_connection(TokioIo::new(line), TowerToHyperService::new(routes));
    connection.with_upgrades().await.ok()
}
