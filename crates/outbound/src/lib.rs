//! The one way out: every HTTP request to another server goes through [`send`].
//!
//! An IP literal is judged before the request, and a name by what it resolves to when each connection is made.
//! Redirects are followed within the origin only, so a key in a header never reaches another one. Behind a proxy
//! (`HTTPS_PROXY`, `HTTP_PROXY`), the proxy resolves names, and its own rules apply to them.

mod address;
mod client;
mod error;

use std::net::IpAddr;

use reqwest::{Request, Response};
use url::{Host, Url};

pub use address::Reach;
use client::Profile;
pub use error::Error;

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
    let literal = match url.host() {
        Some(Host::Ipv4(address)) => Some(IpAddr::from(address)),
        Some(Host::Ipv6(address)) => Some(IpAddr::from(address)),
        Some(Host::Domain(_)) | None => None,
    };
    if let Some(address) = literal.filter(|&address| !reach.allows(address)) {
        return Err(Error::refusing(address));
    }
    let is_loopback = url.domain() == Some("localhost") || literal.is_some_and(|ip| ip.to_canonical().is_loopback());
    Ok(Profile { reach, uses_tls: url.scheme() == "https", is_loopback })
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
    fn only_loopback_skips_the_proxy() {
        for (host, expected) in [("localhost", true), ("127.0.0.1", true), ("[::1]", true), ("example.com", false)] {
            assert_eq!(judge(&format!("http://{host}/")).unwrap().is_loopback, expected, "{host}");
        }
    }
}
