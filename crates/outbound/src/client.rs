//! The shared clients, each built when it is first needed.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Certificate, Client};
use tokio::sync::Mutex;

use crate::{Error, Reach};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A server without TLS is often a bare Node or uvicorn, which closes a connection that has been idle for five seconds.
const PLAIN_IDLE_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_REDIRECTS: usize = 5;

/// What must be equal for two requests to share connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub reach: Reach,
    /// Without it no root certificates are read, which is most of the cost of a client.
    pub uses_tls: bool,
    pub is_proxied: bool,
}

static OWN_AUTHORITIES: OnceLock<Vec<Certificate>> = OnceLock::new();

/// Trusts these certificate authorities beside the system's. It counts once, and only before the first request.
pub fn trust(pem: &[u8]) -> Result<(), &'static str> {
    let certificates = Certificate::from_pem_bundle(pem).ok().filter(|all| !all.is_empty());
    let certificates =
        certificates.ok_or("it has no certificate in PEM form, between BEGIN CERTIFICATE and END CERTIFICATE")?;
    OWN_AUTHORITIES.get_or_init(|| certificates);
    Ok(())
}

pub async fn shared(profile: Profile) -> Result<Client, Error> {
    static CLIENTS: LazyLock<Mutex<HashMap<Profile, Client>>> = LazyLock::new(Mutex::default);
    let mut clients = CLIENTS.lock().await;
    if let Some(client) = clients.get(&profile) {
        return Ok(client.clone());
    }
    let built = tokio::task::spawn_blocking(move || build(profile)).await;
    let client = built.map_err(|error| Error::Other(error.to_string()))??;
    clients.insert(profile, client.clone());
    Ok(client)
}

fn build(profile: Profile) -> reqwest::Result<Client> {
    let mut builder = Client::builder()
        .user_agent(concat!("sidelight/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(Policy::custom(follow_within_origin));
    if !profile.uses_tls {
        builder = builder.tls_certs_only([]).pool_idle_timeout(PLAIN_IDLE_TIMEOUT);
    } else if let Some(own) = OWN_AUTHORITIES.get() {
        builder = builder.tls_certs_merge(own.clone());
    }
    // With a proxy, the only name that is resolved here is the proxy's, which the operator gave.
    if !profile.is_proxied {
        builder = builder.no_proxy().dns_resolver(JudgingResolver(profile.reach));
    }
    builder.build()
}

/// reqwest would drop `Authorization` on the way to another origin, but not `x-api-key`.
fn follow_within_origin(attempt: Attempt) -> Action {
    let origin = attempt.url().origin();
    if attempt.previous().iter().any(|url| url.origin() != origin) {
        attempt.error(Error::Redirected(origin.ascii_serialization()))
    } else if attempt.previous().len() > MAX_REDIRECTS {
        attempt.error(Error::Other("it redirects in a loop".to_owned()))
    } else {
        attempt.follow()
    }
}

struct JudgingResolver(Reach);

impl Resolve for JudgingResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = self.0;
        Box::pin(async move {
            // Browsers take every such name for loopback, and not every system does.
            let name = if name.as_str().ends_with(".localhost") { "localhost" } else { name.as_str() };
            let found = tokio::net::lookup_host((name, 0)).await.map_err(|_| Error::UnknownHost)?;
            Ok(Box::new(keep_allowed(reach, found.collect())?.into_iter()) as Addrs)
        })
    }
}

/// A `.local` name usually has a link-local address beside its private one, so one refused address is no error.
fn keep_allowed(reach: Reach, mut addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, Error> {
    let first = addresses.first().ok_or(Error::UnknownHost)?.ip();
    addresses.retain(|address| reach.allows(address.ip()));
    if addresses.is_empty() { Err(Error::refusing(first)) } else { Ok(addresses) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_only_its_allowed_addresses() {
        let [link_local, private] = ["[fe80::1]:0", "192.168.1.20:0"].map(|address| address.parse().unwrap());
        assert_eq!(keep_allowed(Reach::OwnNetworks, vec![link_local, private]), Ok(vec![private]));
        assert_eq!(keep_allowed(Reach::OwnNetworks, vec![link_local]), Err(Error::OffLimits(link_local.ip())));
    }
}
