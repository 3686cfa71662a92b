//! The one way out: every HTTP request to another server goes through [`send`].
//!
//! An IP literal is judged before the request, and a name by what it resolves to when each connection is made.
//! Redirects are followed within the origin only, so a key in a header never reaches another one. Behind a proxy
//! (`HTTPS_PROXY`, `HTTP_PROXY`), the proxy resolves names, and its own rules apply to them.

mod address;
mod client;
mod error;
mod push;

use std::{net::IpAddr, sync::LazyLock};

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::{Request, Response};
use url::{Host, Url};

pub use address::Reach;
use client::Profile;
pub use client::trust;
pub use error::Error;
pub use push::{PushError, Pusher, Subscription};

/// The rules that reqwest reads.
static PROXIES: LazyLock<Matcher> = LazyLock::new(Matcher::from_system);

/// Any status is a response. The caller sets the deadline for everything after connecting.
pub async fn send(reach: Reach, request: Request) -> Result<Response, Error> {
    let profile = profile_for(reach, request.url())?;
    let client = client::shared(profile).await?;
    // A server may close an idle connection just as it is used again. Only a request that changes nothing is repeated.
    let spare = request.method().is_safe().then(|| request.try_clone()).flatten();
    match (client.execute(request).await.map_err(Error::from), spare) {
        (Err(Error::Connection(_)), Some(spare)) => Ok(client.execute(spare).await?),
        (response, _) => response,
    }
}

/// Refuses what [`send`] would refuse without resolving a name.
pub fn check(reach: Reach, url: &Url) -> Result<(), Error> {
    profile_for(reach, url).map(drop)
}

/// Whether the server is known to be on loopback or a private network.
pub fn is_nearby(response: &Response) -> bool {
    // The address that answered, since a name can list any others beside it.
    let peer = response.remote_addr().map(|peer| peer.ip());
    server_address(&PROXIES, response.url(), peer).is_some_and(|address| !Reach::Public.allows(address))
}

/// Reads at most `limit` bytes of a body.
pub async fn read_up_to(mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
    let mut body = Vec::new();
    while body.len() < limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk[..chunk.len().min(limit - body.len())]);
    }
    Ok(body)
}

fn profile_for(reach: Reach, url: &Url) -> Result<Profile, Error> {
    if let Some(address) = literal(url).filter(|&address| !reach.allows(address)) {
        return Err(Error::refusing(address));
    }
    Ok(Profile { reach, uses_tls: url.scheme() == "https", is_proxied: is_proxied(&PROXIES, url) })
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

/// Whether the URL names this machine. Names under `localhost` are never looked up.
pub fn is_loopback(url: &Url) -> bool {
    url.domain().is_some_and(|name| name == "localhost" || name.ends_with(".localhost"))
        || literal(url).is_some_and(|ip| ip.to_canonical().is_loopback())
}

/// A proxy's loopback is not ours.
fn is_proxied(proxies: &Matcher, url: &Url) -> bool {
    !is_loopback(url) && url.as_str().parse().is_ok_and(|uri| proxies.intercept(&uri).is_some())
}

/// A proxy's address says nothing of the server's.
fn server_address(proxies: &Matcher, url: &Url, peer: Option<IpAddr>) -> Option<IpAddr> {
    if is_proxied(proxies, url) { literal(url) } else { peer }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(url: &str) -> Result<Profile, Error> {
        profile_for(Reach::OwnNetworks, &url.parse().unwrap())
    }

    #[test]
    fn a_literal_is_judged_however_it_is_spelled() {
        for host in ["169.254.169.254", "2852039166", "0xa9.0xfe.0xa9.0xfe", "[::ffff:a9fe:a9fe]", "0", "[::]"] {
            assert!(matches!(judge(&format!("http://{host}/")), Err(Error::OffLimits(_))), "{host}");
        }
    }

    #[test]
    fn a_proxy_is_skipped_for_loopback_and_is_never_taken_for_the_server() {
        let proxies = Matcher::builder().all("http://proxy.example:3128").no("direct.example").build();
        let peer = Some(IpAddr::from([10, 0, 0, 1]));
        for (host, is_through_proxy, address) in [
            ("localhost", false, peer),
            ("app.localhost", false, peer),
            ("127.0.0.1", false, peer),
            ("[::1]", false, peer),
            ("direct.example", false, peer),
            ("example.com", true, None),
            ("192.168.1.20", true, Some(IpAddr::from([192, 168, 1, 20]))),
        ] {
            let url = format!("https://{host}/").parse().unwrap();
            assert_eq!((is_proxied(&proxies, &url), server_address(&proxies, &url, peer)), (is_through_proxy, address));
        }
    }
}
