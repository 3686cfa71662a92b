//! Why an app will not frame or connect. A page cannot see that from outside a frame, so the server fetches the app.

use std::time::Duration;

use reqwest::{
    Method, Request, StatusCode,
    header::{ACCEPT, HeaderMap, HeaderValue},
};
use sidelight_outbound::{Error, Reach, is_loopback};
use sidelight_protocol::{AppCheck, AppFinding};
use sidelight_threads::clip;
use tokio::time::timeout;
use url::Url;

use super::{AppEntry, framing};

const DEADLINE: Duration = Duration::from_secs(6);
const BYTES_READ: usize = 1024 * 1024;

/// As a browser with no cookies gets it.
struct Page {
    url: Url,
    status: StatusCode,
    headers: HeaderMap,
    /// In lower case.
    body: String,
}

/// `chat` is the address of the chat's first page.
pub async fn check_app(app: &AppEntry, chat: &Url) -> AppCheck {
    let Some(url) = &app.url else { return AppCheck { findings: Vec::new() } };
    let findings = if chat.scheme() == "https" && url.scheme() != "https" && !is_loopback(url) {
        let message =
            "The chat is on https and the app is on http, and browsers refuse such a frame. Serve the app over https.";
        vec![finding("mixed_content", message.into(), true)]
    } else {
        match timeout(DEADLINE, fetch_app(url, &app.origin)).await.unwrap_or(Err(Error::TimedOut)) {
            Ok(page) => judge(&page, url, &app.origin, chat),
            Err(error) => vec![unfetched(&error, url)],
        }
    };
    AppCheck { findings }
}

fn finding(code: &str, message: String, blocking: bool) -> AppFinding {
    AppFinding { code: code.into(), message, blocking }
}

async fn fetch_app(url: &Url, origin: &str) -> Result<Page, Error> {
    match (fetch(url.clone()).await, Url::parse(origin)) {
        (Err(Error::Redirected(to)), Ok(home)) if to == origin => fetch(home).await,
        (page, _) => page,
    }
}

async fn fetch(url: Url) -> Result<Page, Error> {
    let mut request = Request::new(Method::GET, url);
    request.headers_mut().insert(ACCEPT, HeaderValue::from_static("text/html,*/*"));
    let response = sidelight_outbound::send(Reach::Anywhere, request).await?;
    let (url, status, headers) = (response.url().clone(), response.status(), response.headers().clone());
    let body = sidelight_outbound::read_up_to(response, BYTES_READ).await?;
    Ok(Page { url, status, headers, body: String::from_utf8_lossy(&body).to_lowercase() })
}

fn unfetched(error: &Error, url: &Url) -> AppFinding {
    let Error::Redirected(origin) = error else {
        let origin = url.origin().ascii_serialization();
        return finding(
            "unreachable",
            format!("Sidelight's server cannot reach {origin}: {error}. Is the app running?"),
            false,
        );
    };
    let message = format!(
        "The app sends a visitor with no cookies on to {origin}, which the frame may not load. If that is its sign-in, \
         sign in to the app in a tab first. If the app lives there, set origin to it."
    );
    finding("other_origin", message, false)
}

fn judge(page: &Page, url: &Url, origin: &str, chat: &Url) -> Vec<AppFinding> {
    let chat_origin = chat.origin().ascii_serialization();
    let has_moved_to = |word: &&str| page.url.path() != url.path() && page.url.path().to_lowercase().contains(word);
    let wants_sign_in = matches!(page.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
        || ["login", "log-in", "signin", "sign-in", "sign_in", "auth"].iter().any(has_moved_to)
        || attributes(&page.body, "input", "type").any(|kind| kind == "password");
    let mut findings = Vec::new();
    if let Some(header) = framing::refusal(&page.headers, &page.url, chat) {
        let what = if wants_sign_in { "The app's sign-in page" } else { "The app" };
        let message = format!(
            "{what} forbids framing, with its {header} header. It must send \
             \"Content-Security-Policy: frame-ancestors {chat_origin}\"."
        );
        findings.push(finding("forbids_framing", message, page.status.is_success() && !wants_sign_in));
    }
    let cookie =
        framing::first_party_cookie(&page.headers).map(|name| format!("sets the cookie \"{}\"", clip(&name, 100)));
    if !framing::is_same_site(&page.url, chat)
        && let Some(sign) = wants_sign_in.then(|| "asks visitors to sign in".to_owned()).or(cookie)
    {
        let message = format!(
            "The app {sign}, and is on another site than the chat. Browsers keep ordinary cookies from such a frame, so a \
             sign-in by cookie fails here. Put both on one site, or let the app use Sidelight's token, or cookies with \
             \"SameSite=None; Secure; Partitioned\"."
        );
        findings.push(finding("cookie_sign_in", message, false));
    }
    if wants_sign_in {
        return findings;
    }
    let served_from = page.url.origin().ascii_serialization();
    if !page.status.is_success() {
        findings.push(finding("status", format!("The app answers with the status {}.", page.status), false));
    } else if served_from != origin {
        let message = format!(
            "The app stays at {served_from}, but its entry's origin is {origin}, so its messages are ignored. Remove origin, \
             unless a script sends the page on."
        );
        findings.push(finding("other_origin", message, false));
    } else {
        findings.extend(judge_script(page, chat));
    }
    findings
}

fn judge_script(page: &Page, chat: &Url) -> Option<AppFinding> {
    let sources = attributes(&page.body, "script", "src").filter_map(|source| page.url.join(source).ok());
    let scripts: Vec<Url> = sources.filter(|url| url.path().ends_with("/sdk.js")).collect();
    // The SDK takes the two names of loopback for one.
    let place = |url: &Url| url.as_str().to_lowercase().replacen("://localhost", "://127.0.0.1", 1);
    let tag = format!("<script src=\"{chat}sdk.js\"></script>");
    match (scripts.iter().find(|url| place(url).starts_with(&(place(chat) + "sdk.js"))), scripts.first()) {
        (Some(script), _) => framing::blocks_scripts_from(&page.headers, &page.url, script).then(|| {
            let origin = script.origin().ascii_serialization();
            let message =
                format!("The app's Content-Security-Policy blocks Sidelight's script. Add {origin} to its script-src.");
            finding("script_blocked", message, false)
        }),
        (None, Some(_)) if attributes(&page.body, "script", "data-host").next().is_some() => None,
        (None, Some(other)) => {
            let message = format!(
                "The app's page loads {}, which talks only to a chat at that address. For this chat, write {tag}.",
                clip(other.as_str(), 200)
            );
            Some(finding("other_script", message, false))
        }
        (None, None) => {
            let message = format!(
                "The app's page does not load Sidelight's script. Unless the app bundles the SDK or speaks the protocol \
                 itself, add {tag} to it."
            );
            Some(finding("no_script", message, false))
        }
    }
}

/// The values of one attribute of one kind of element. It serves a hint, and is no HTML parser.
fn attributes<'a>(body: &'a str, element: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let tags = body.split('<').filter_map(move |tag| tag.strip_prefix(element)?.split('>').next());
    let values =
        tags.flat_map(str::split_whitespace).filter_map(move |word| word.strip_prefix(name)?.strip_prefix('='));
    values.map(|value| value.trim_end_matches('/').trim_matches(['"', '\'']))
}
