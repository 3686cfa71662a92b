//! The crate's public API, against the scripted model. The loop is tested through the server, in `sidelight`.

mod discover;
mod registry;
mod setup;

use serde_json::Value;
use sidelight_protocol::JsonObject;
use tokio::net::TcpSocket;

fn object(value: Value) -> JsonObject {
    serde_json::from_value(value).expect("an object")
}

/// A loopback port that refuses connections for as long as the socket is held.
fn closed_port() -> (TcpSocket, String) {
    let socket = TcpSocket::new_v4().expect("a socket");
    socket.bind(([127, 0, 0, 1], 0).into()).expect("a free port");
    let address = socket.local_addr().expect("an address").to_string();
    (socket, address)
}
