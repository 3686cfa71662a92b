use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use reqwest::{Method, Request, Response};
use sidelight_outbound::{Error, Reach, read_up_to, send};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket};

async fn serve(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

async fn fetch(url: &str) -> Result<Response, Error> {
    send(Reach::OwnNetworks, Request::new(Method::GET, url.parse().expect("a URL"))).await
}

#[tokio::test]
async fn redirects_are_followed_within_the_origin_only() {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let elsewhere =
        serve(Router::new().fallback(async move || counter.fetch_add(1, Ordering::SeqCst).to_string())).await;
    let away = Redirect::temporary(&elsewhere);
    let router = Router::new()
        .route("/moved", get(Redirect::temporary("/here")))
        .route("/here", get("arrived"))
        .route("/away", get(away))
        .route("/loop", get(Redirect::temporary("/loop")));
    let home = serve(router).await;

    let moved = fetch(&format!("{home}/moved")).await.unwrap();
    assert_eq!(read_up_to(moved, 6).await.unwrap(), b"arrive");
    assert_eq!(fetch(&format!("{home}/away")).await.unwrap_err(), Error::Redirected(elsewhere));
    assert_eq!(visits.load(Ordering::SeqCst), 0);
    assert_eq!(fetch(&format!("{home}/loop")).await.unwrap_err().to_string(), "it redirects in a loop");
}

#[tokio::test]
async fn a_name_for_loopback_is_reached() {
    let url = serve(Router::new().fallback("hello")).await.replace("127.0.0.1", "localhost");
    assert_eq!(fetch(&url).await.unwrap().status(), 200);
}

#[tokio::test]
async fn only_a_safe_request_is_repeated_when_its_connection_closes() {
    for (method, is_repeated) in [(Method::GET, true), (Method::POST, false)] {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            for answer in ["", "HTTP/1.1 204 No Content\r\n\r\n"] {
                let (mut connection, _) = listener.accept().await.unwrap();
                assert_ne!(connection.read(&mut [0; 1024]).await.unwrap(), 0);
                connection.write_all(answer.as_bytes()).await.unwrap();
            }
        });
        let response = send(Reach::OwnNetworks, Request::new(method, url.parse().unwrap())).await;
        assert_eq!(response.is_ok(), is_repeated, "{response:?}");
    }
}

#[tokio::test]
async fn failures_name_their_cause() {
    let bound_but_deaf = TcpSocket::new_v4().unwrap();
    bound_but_deaf.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let refused = fetch(&format!("http://{}", bound_but_deaf.local_addr().unwrap())).await.unwrap_err();
    assert_eq!(refused, Error::NothingListening);

    let plain_server = serve(Router::new()).await.replace("http:", "https:");
    let handshake = fetch(&plain_server).await.unwrap_err();
    assert!(matches!(handshake, Error::Tls(_)), "{handshake:?}");
}
