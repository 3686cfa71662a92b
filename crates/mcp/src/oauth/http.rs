//! Requests to the addresses that a server names for its sign-in.

use reqwest::Request;
use rmcp::transport::auth::{OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRequest};
use sidelight_outbound::{Reach, is_loopback};
use url::Url;

const LARGEST_ANSWER: usize = 1024 * 1024;

pub(super) struct IssuerHttp {
    pub server: Url,
    pub server_reach: Reach,
    /// Whether the server answered from loopback or a private network.
    pub is_nearby: bool,
}

impl IssuerHttp {
    /// A server can send Sidelight no further inwards than it is itself.
    fn reach(&self, url: &Url) -> Reach {
        match self.is_nearby {
            true if url.origin() == self.server.origin() => self.server_reach,
            true if self.server_reach != Reach::Public => Reach::OwnNetworks,
            _ => Reach::Public,
        }
    }
}

/// Codes and tokens may travel in the clear only on this machine, or where the server itself has no TLS.
pub(super) fn is_safe_for_secrets(url: &Url, server: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && (server.scheme() == "http" || is_loopback(url)))
}

impl OAuthHttpClient for IssuerHttp {
    fn execute(&self, asked: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let mut request = Request::try_from(asked.request)?;
            *request.timeout_mut() = asked.timeout;
            if !is_safe_for_secrets(request.url(), &self.server) {
                return Err("the issuer does not use https".into());
            }
            let response = sidelight_outbound::send(self.reach(request.url()), request).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            let mut answer = http::Response::new(sidelight_outbound::read_up_to(response, LARGEST_ANSWER).await?);
            (*answer.status_mut(), *answer.headers_mut()) = (status, headers);
            Ok(answer)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn only_a_nearby_server_can_name_a_nearby_issuer() {
        let reach = |is_nearby, target| {
            IssuerHttp { server: url("https://mcp.example/"), server_reach: Reach::Anywhere, is_nearby }
                .reach(&url(target))
        };
        assert_eq!(reach(false, "https://login.example/"), Reach::Public);
        assert_eq!(reach(false, "https://mcp.example/token"), Reach::Public);
        assert_eq!(reach(true, "https://login.example/"), Reach::OwnNetworks);
        assert_eq!(reach(true, "https://mcp.example/token"), Reach::Anywhere);
    }

    #[test]
    fn a_server_with_tls_cannot_name_an_issuer_without() {
        for (issuer, server, expected) in [
            ("https://login.example/", "https://mcp.example/", true),
            ("http://login.example/", "https://mcp.example/", false),
            ("http://login.example/", "http://mcp.example/", true),
            ("javascript:alert(1)", "http://mcp.example/", false),
        ] {
            assert_eq!(is_safe_for_secrets(&url(issuer), &url(server)), expected, "{issuer} {server}");
        }
    }
}
