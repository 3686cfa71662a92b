//! What a browser makes of a page's headers when the chat frames it.

use cookie::{Cookie, SameSite};
use reqwest::header::{CONTENT_SECURITY_POLICY, HeaderMap, HeaderName, SET_COOKIE, X_FRAME_OPTIONS};
use url::{Host, Url};

fn values(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
}

/// For each policy that has one, the sources of the first of these directives.
fn source_lists<'a>(headers: &'a HeaderMap, names: &[&str]) -> Vec<Vec<&'a str>> {
    let list_in = |policy: &'a str, name: &str| {
        let mut directives = policy.split(';').map(str::split_whitespace);
        directives.find_map(|mut words| words.next()?.eq_ignore_ascii_case(name).then(|| words.collect()))
    };
    let policies = values(headers, CONTENT_SECURITY_POLICY).flat_map(|header| header.split(','));
    policies.filter_map(|policy| names.iter().find_map(|name| list_in(policy, name))).collect()
}

/// Whether a CSP source on `page` covers the origin of `chat`.
fn admits(source: &str, page: &Url, chat: &Url) -> bool {
    let source = source.to_ascii_lowercase();
    let has_scheme = |scheme: &str| scheme == chat.scheme() || scheme == "http";
    if let Some(scheme) = source.strip_suffix(':') {
        return has_scheme(scheme);
    }
    let (scheme, rest) = source.split_once("://").unwrap_or((page.scheme(), &source));
    let authority = rest.split('/').next().unwrap_or_default();
    let (host, port) = authority.split_once(':').map_or((authority, None), |(host, port)| (host, Some(port)));
    let name = chat.host_str().unwrap_or_default();
    let has_host = host.strip_prefix('*').map_or(host == name, |ending| name.ends_with(ending));
    let has_port =
        port.map_or(chat.port().is_none(), |port| port == "*" || port.parse().ok() == chat.port_or_known_default());
    source == "*" || (has_scheme(scheme) && has_host && has_port)
}

/// The header that keeps the chat from framing the page. `frame-ancestors` overrules `X-Frame-Options`.
pub(super) fn refusal(headers: &HeaderMap, page: &Url, chat: &Url) -> Option<&'static str> {
    let lists = source_lists(headers, &["frame-ancestors"]);
    if lists.is_empty() {
        let forbids = |word: &str| ["deny", "sameorigin"].contains(&&*word.trim().to_ascii_lowercase());
        return values(headers, X_FRAME_OPTIONS)
            .flat_map(|value| value.split(','))
            .any(forbids)
            .then_some("X-Frame-Options");
    }
    let refuses = |list: &Vec<&str>| !list.iter().any(|source| admits(source, page, chat));
    lists.iter().any(refuses).then_some("Content-Security-Policy")
}

/// A nonce or a hash may cover the tag, so a policy that has one is not judged.
pub(super) fn blocks_scripts_from(headers: &HeaderMap, page: &Url, chat: &Url) -> bool {
    let may_allow =
        |source: &&str| source.starts_with("'nonce-") || source.starts_with("'sha") || admits(source, page, chat);
    source_lists(headers, &["script-src-elem", "script-src", "default-src"])
        .iter()
        .any(|list| !list.iter().any(may_allow))
}

pub(super) fn is_same_site(a: &Url, b: &Url) -> bool {
    let site = |url: &Url| match url.host()? {
        Host::Domain(name) => Some(psl::domain_str(name).unwrap_or(name).to_owned()),
        address => Some(address.to_string()),
    };
    a.scheme() == b.scheme() && site(a) == site(b)
}

/// The name of a cookie that a browser neither keeps nor sends in a frame from another site.
pub(super) fn first_party_cookie(headers: &HeaderMap) -> Option<String> {
    let mut cookies = values(headers, SET_COOKIE).filter_map(|line| Cookie::parse(line).ok());
    cookies.find(|cookie| cookie.same_site() != Some(SameSite::None)).map(|cookie| cookie.name().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal_of(headers: &[(&str, &str)]) -> Option<&'static str> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        refusal(&headers, &"https://app.example.com".parse().unwrap(), &"https://chat.example.com/x/".parse().unwrap())
    }

    #[test]
    fn frame_ancestors_is_read_as_a_browser_reads_it() {
        let policy = |sources: &str| {
            refusal_of(&[("content-security-policy", &format!("img-src *; Frame-Ancestors {sources}"))])
        };
        for open in [
            "*",
            "https:",
            "'self' https://CHAT.example.com",
            "*.example.com",
            "http://chat.example.com:*",
            "chat.example.com:443/",
        ] {
            assert_eq!(policy(open), None, "{open}");
        }
        for shut in [
            "",
            "'none'",
            "'self'",
            "example.com",
            "*.chat.example.com",
            "chat.example.com:8443",
            "*, frame-ancestors 'none'",
        ] {
            assert_eq!(policy(shut), Some("Content-Security-Policy"), "{shut}");
        }
    }

    #[test]
    fn x_frame_options_counts_only_without_frame_ancestors() {
        let old = ("x-frame-options", "SameOrigin");
        assert_eq!(refusal_of(&[old, ("content-security-policy", "default-src 'none'")]), Some("X-Frame-Options"));
        assert_eq!(refusal_of(&[old, ("content-security-policy", "frame-ancestors *")]), None);
        assert_eq!(refusal_of(&[("x-frame-options", "ALLOW-FROM https://other.example")]), None);
    }

    #[test]
    fn a_site_is_a_scheme_and_a_registered_domain() {
        let same = |a: &str, b: &str| is_same_site(&a.parse().unwrap(), &b.parse().unwrap());
        assert!(same("https://a.example.co.uk", "https://b.example.co.uk:8443"));
        assert!(!same("https://a.co.uk", "https://b.co.uk") && !same("http://a.example.com", "https://a.example.com"));
        assert!(!same("http://app.localhost", "http://localhost") && !same("http://10.0.0.1", "http://127.0.0.1"));
    }
}
