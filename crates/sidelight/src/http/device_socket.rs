//! An extension's WebSocket. Its first frame is its proof, and no cookie or token counts here.

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::ws::{Message, WebSocket},
    http::{Extensions, HeaderMap, StatusCode, header::ORIGIN},
    response::Response,
};
use futures::{SinkExt, StreamExt};
use sidelight_protocol::{DEVICE_SOCKET_VERSION, FromDevice, Problem, ToDevice};
use sidelight_surfaces::Connected;
use tokio::{
    io::DuplexStream,
    time::{Instant, sleep_until, timeout},
};
use tokio_tungstenite::tungstenite;

use super::{
    App, AppState,
    error::{ApiError, Result},
    forward::find_home,
    monitor::Counted,
    websocket::{Upgrade, accept, read_frame, too_large},
};
use crate::homes::{Home, Visit};

const SIGN_IN: Duration = Duration::from_secs(5);
/// Three of the extension's pings.
const SILENCE: Duration = Duration::from_secs(65);
const SEND: Duration = Duration::from_secs(30);

/// The connection is over, perhaps for a reason that the device should hear.
struct Closed(Option<Problem>);

impl<T: Into<Problem>> From<T> for Closed {
    fn from(problem: T) -> Self {
        Self(Some(problem.into()))
    }
}

type Open<T> = std::result::Result<T, Closed>;

/// Open a WebSocket that carries `FromDevice` and `ToDevice` frames
#[utoipa::path(get, path = "/api/devices/socket", operation_id = "openDeviceSocket", security(()),
    responses((status = SWITCHING_PROTOCOLS, description = "Send `pair` or `auth` first")))]
pub(super) async fn upgrade(
    app: AppState,
    headers: HeaderMap,
    request: Extensions,
    upgrade: Upgrade,
) -> Result<Response> {
    if headers.get(ORIGIN).is_some_and(|origin| !origin.as_bytes().starts_with(b"chrome-extension://")) {
        return Err(ApiError::new(StatusCode::FORBIDDEN, "origin_not_allowed", "This socket is for the extension."));
    }
    Ok(accept(&app.limits, upgrade)?.on_upgrade(async move |mut socket| {
        let Err(Closed(problem)) = converse(&app, &mut socket, &request).await;
        // The peer may be gone already.
        if let Some(error) = problem {
            let _ = send(&mut socket, &ToDevice::Error { error }).await;
        }
        let _ = timeout(Duration::from_secs(1), socket.close()).await;
    }))
}

async fn converse(app: &App, socket: &mut WebSocket, request: &Extensions) -> Open<Infallible> {
    let first = timeout(SIGN_IN, receive(app, socket)).await.map_err(|_| unsigned())??;
    match first {
        FromDevice::Pair { version, .. } | FromDevice::Auth { version, .. } if version != DEVICE_SOCKET_VERSION => {
            let message = "This extension is for another version of Sidelight. Download it again.";
            return Err(Problem::new("unsupported_version", message).into());
        }
        FromDevice::Pair { .. } | FromDevice::Auth { .. } => {}
        _ => return Err(unsigned().into()),
    }
    let owner = app.devices.owner_of(&first).await?;
    let visit = match find_home(app, &owner, None, request).await.map_err(|_| Closed(None))? {
        Home::There(line) => return pass_on(app, socket, line, &first).await,
        Home::Here(visit) => visit,
    };
    let (mut device, _counted) = (sign_in(app, socket, first).await?, Counted::new("extension"));
    let closed = serve(app, socket, &mut device, &visit).await;
    app.devices.disconnect(device).await;
    closed
}

/// Only the first frame says whose socket it is, so this instance has opened it already, and opens another to the home.
async fn pass_on(app: &App, socket: &mut WebSocket, line: DuplexStream, first: &FromDevice) -> Open<Infallible> {
    let pass = async {
        let (mut home, _) = tokio_tungstenite::client_async("ws://home/api/devices/socket", line).await.ok()?;
        home.send(serde_json::to_string(first).ok()?.into()).await.ok()?;
        loop {
            tokio::select! {
                message = socket.recv() => if let Message::Text(text) = message?.ok()? {
                    home.send(text.as_str().into()).await.ok()?;
                },
                message = home.next() => if let tungstenite::Message::Text(text) = message?.ok()? {
                    timeout(SEND, socket.send(Message::text(text.as_str()))).await.ok()?.ok()?;
                },
            }
        }
    };
    app.stopped.run_until_cancelled(pass).await.flatten().ok_or(Closed(None))
}

fn unsigned() -> Problem {
    Problem::new("bad_frame", "Send pair or auth first, within five seconds.")
}

async fn sign_in(app: &App, socket: &mut WebSocket, first: FromDevice) -> Open<Connected> {
    match first {
        FromDevice::Pair { code, install_id, name, .. } => {
            let (device, credential) = app.devices.pair(&code, &install_id, &name).await?;
            send(socket, &ToDevice::Paired { credential }).await?;
            Ok(device)
        }
        FromDevice::Auth { credential, settings, running, .. } => {
            Ok(app.devices.sign_in(&credential, settings, &running).await?)
        }
        _ => Err(unsigned().into()),
    }
}

async fn serve(app: &App, socket: &mut WebSocket, device: &mut Connected, visit: &Visit) -> Open<Infallible> {
    send(socket, &device.ready).await?;
    let mut heard_at = Instant::now();
    loop {
        let outgoing = tokio::select! {
            biased;
            () = visit.ended.cancelled() => return Err(Closed(None)),
            frame = device.frames.recv() => Some(frame.ok_or(Closed(None))?),
            frame = receive(app, socket) => {
                heard_at = Instant::now();
                app.devices.hear(device, frame?).await?
            }
            () = sleep_until(heard_at + SILENCE) => return Err(Closed(None)),
        };
        if let Some(frame) = outgoing {
            send(socket, &frame).await?;
        }
    }
}

async fn receive(app: &App, socket: &mut WebSocket) -> Open<FromDevice> {
    loop {
        match socket.recv().await {
            Some(Ok(Message::Text(text))) => return Ok(read_frame(&app.limits, &text)?),
            Some(Err(error)) => return Err(Closed(too_large(&app.limits, error))),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
            _ => return Err(Closed(None)),
        }
    }
}

async fn send(socket: &mut WebSocket, frame: &ToDevice) -> Open<()> {
    let text = serde_json::to_string(frame).map_err(|_| Closed(None))?;
    timeout(SEND, socket.send(Message::text(text))).await.ok().and_then(std::result::Result::ok).ok_or(Closed(None))
}
