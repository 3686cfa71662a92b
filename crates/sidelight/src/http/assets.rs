//! The embedded web client.

use std::borrow::Cow;

use axum::{
    Extension,
    body::Body,
    http::{HeaderMap, Method, Uri, header},
    response::{AppendHeaders, Html, IntoResponse, Response},
};
use sidelight_surfaces::FrameAssets;

use super::{
    App, AppState,
    error::{ApiError, Result},
    guard::{header_text, identify, unauthorized},
    mini_apps,
};
use crate::{
    auth::Person,
    site::{Authority, Place},
};

/// A debug build reads these from disk, so a rebuilt client needs no new binary.
#[derive(rust_embed::Embed)]
#[folder = "$SIDELIGHT_WEB_DIR"]
struct Web;

pub(super) fn text(path: &str) -> Result<String> {
    let file = Web::get(path).ok_or_else(|| ApiError::internal(format!("the web build has no {path}")))?;
    String::from_utf8(file.data.into_owned()).map_err(ApiError::internal)
}

/// The files under a folder, by their paths in it.
pub(crate) fn web_folder(folder: &str) -> impl Iterator<Item = (String, Cow<'static, [u8]>)> {
    Web::iter().filter_map(move |path| Some((path.strip_prefix(folder)?.to_owned(), Web::get(&path)?.data)))
}

pub(super) fn for_frames() -> Result<FrameAssets> {
    Ok(FrameAssets {
        inject_script: text("frames/inject.js")?,
        app_script: text("frames/app.js")?,
        preview_script: text("frames/preview.js")?,
        tokens_css: text("frames/tokens.css")?,
        shell_css: text("frames/shell.css")?,
    })
}

pub(crate) fn chart_app() -> std::result::Result<String, String> {
    text("frames/chart.html").map_err(|_| "The web build has no frames/chart.html.".into())
}

pub(super) async fn serve(
    app: AppState,
    Extension(place): Extension<Place>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response> {
    if uri.path().starts_with("/api/") {
        return Err(identify(&app, &headers).await?.map_or_else(unauthorized, |_| ApiError::not_found("route")));
    }
    let (Place::Chat(host), Method::GET | Method::HEAD) = (place, method) else {
        return Err(ApiError::not_found("route"));
    };
    match uri.path().trim_start_matches('/') {
        path if path.contains("..") || path.starts_with("frames/") || path.starts_with("extension/") => {
            Err(ApiError::not_found("file"))
        }
        // Apps on any origin load it, also as a module or under an embedder policy.
        "sdk.js" => {
            let open = [("access-control-allow-origin", "*"), ("cross-origin-resource-policy", "cross-origin")];
            Ok((open, file("sdk.js", &headers).ok_or(ApiError::not_found("file"))?).into_response())
        }
        "sw.js" => {
            let policy = [(header::CONTENT_SECURITY_POLICY, "default-src 'self'")];
            Ok((policy, file("sw.js", &headers).ok_or(ApiError::not_found("file"))?).into_response())
        }
        // A worker takes its policy from its own file. It may load more of the client, and reach nothing.
        path if path.starts_with("assets/") && path.ends_with(".js") => {
            let policy = [(header::CONTENT_SECURITY_POLICY, "default-src 'none'; script-src 'self'")];
            Ok((policy, file(path, &headers).ok_or(ApiError::not_found("file"))?).into_response())
        }
        path if path.contains('.') && path != "index.html" => file(path, &headers).ok_or(ApiError::not_found("file")),
        // The client knows its own pages, and says so of any other.
        _ => page(&app, &host, identify(&app, &headers).await.ok().flatten()),
    }
}

fn page(app: &App, host: &Authority, person: Option<Person>) -> Result<Response> {
    // The names of a firm's apps are not for strangers. Origins hold nothing that needs escaping.
    let apps = person.map(|person| mini_apps::origins(app, &person, host).join(" ")).unwrap_or_default();
    let base = app.site.base_path();
    let head = format!(r#"<meta name="sidelight-app-origins" content="{apps}" /><base href="{base}""#);
    let html = text("index.html")?.replacen(r#"<base href="/""#, &head, 1);
    let [frames, probe] = ["*", "probe"].map(|label| app.site.frame_origin(label, host).unwrap_or_default());
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; \
         font-src 'self' data:; manifest-src 'self'; connect-src 'self' {probe}; frame-src 'self' {frames} {apps}; \
         worker-src 'self'; media-src data: blob:; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    );
    let headers = [(header::CONTENT_SECURITY_POLICY, policy), (header::CACHE_CONTROL, "private, no-cache".to_owned())];
    Ok((headers, [(header::X_DNS_PREFETCH_CONTROL, "off")], Html(html)).into_response())
}

fn file(path: &str, headers: &HeaderMap) -> Option<Response> {
    let plain = Web::get(path)?;
    let accepted = header_text(headers, header::ACCEPT_ENCODING).unwrap_or_default();
    let packed = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepted.split(',').any(|offer| offer.trim() == *encoding))
        .find_map(|(encoding, extension)| Some((encoding, Web::get(&format!("{path}.{extension}"))?.data)));
    let encoding = AppendHeaders(packed.as_ref().map(|(encoding, _)| (header::CONTENT_ENCODING, *encoding)));
    // Names in assets/ carry a hash of their content.
    let caching = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, plain.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
    ];
    let body: Cow<'static, [u8]> = packed.map_or(plain.data, |(_, data)| data);
    Some((headers, encoding, Body::from(body)).into_response())
}
