//! The names that this server answers to, and the origins that it gives to frames.

mod authority;

use std::net::{IpAddr, SocketAddr};

use sidelight_protocol::HostRule;
use url::{Host, Url};

pub(crate) use self::authority::Authority;

const LOCALHOST: &str = "localhost";

/// First path segments that a sub-path must not share, since a proxy may or may not remove it.
const ROUTES: &[&str] = &[
    ".well-known",
    "admin",
    "api",
    "apps",
    "archive",
    "assets",
    "connections",
    "frames",
    "healthz",
    "inbox",
    "invite",
    "login",
    "mcp",
    "metrics",
    "oauth",
    "readyz",
    "settings",
    "setup",
    "threads",
    "tools",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// Its path ends with a slash.
    pub public_url: Option<Url>,
    /// The public URL as it was written, since verifiers compare it letter by letter.
    pub issuer: Option<String>,
    pub sandbox_domain: Option<Authority>,
    pub allowed_hosts: Vec<Authority>,
}

/// What a request's `Host` may be served.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Place {
    /// The API and the web client.
    Chat(Authority),
    /// One frame's origin, by its first label.
    Frame(String),
}

pub(crate) struct Site {
    names: Names,
    listen: SocketAddr,
}

impl Names {
    pub fn parse_public_url(text: &str) -> Result<Url, String> {
        let is_plain = |url: &Url| url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url));
        let mut url = url.ok_or("write it like \"https://example.com/chat/\", with no query or user name")?;
        if !url.path().chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%".contains(c)) || url.path().contains("//") {
            return Err("its path can have letters, digits and -._~ between single slashes".into());
        }
        if let Some(route) = ROUTES.iter().find(|route| url.path().split('/').nth(1) == Some(route)) {
            return Err(format!("its path cannot start with /{route}, which is one of Sidelight's own routes"));
        }
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(url)
    }

    /// The chat's name that is on the same site as the sandbox domain, if there is one.
    pub fn name_sharing_sandbox_site(&self) -> Option<Authority> {
        let sandbox = self.sandbox_domain.as_ref()?;
        let frame = Authority::parse(&format!("frame.{}", sandbox.host))?;
        self.chat_names().find(|name| name.site() == frame.site())
    }

    fn chat_names(&self) -> impl Iterator<Item = Authority> {
        self.public_url.iter().filter_map(Authority::of).chain(self.allowed_hosts.iter().cloned())
    }
}

impl Site {
    pub fn new(names: Names, listen: SocketAddr) -> Self {
        Self { names, listen }
    }

    /// `/`, or the sub-path with a slash at each end.
    pub fn base_path(&self) -> &str {
        self.names.public_url.as_ref().map_or("/", Url::path)
    }

    /// Where this machine reaches the server directly.
    pub fn local_url(&self) -> String {
        let ip = match self.listen.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => std::net::Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => std::net::Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        format!("http://{}/", SocketAddr::new(ip, self.listen.port()))
    }

    pub fn home_url(&self) -> String {
        self.names.public_url.as_ref().map_or_else(|| self.local_url(), Url::to_string)
    }

    pub fn public_url(&self) -> Option<&Url> {
        self.names.public_url.as_ref()
    }

    pub fn issuer(&self) -> String {
        self.names.issuer.clone().unwrap_or_else(|| self.local_url().trim_end_matches('/').to_owned())
    }

    /// Whether a browser may hold the chat's cookie for this name.
    pub fn has_name(&self, host: &Host) -> bool {
        self.names.chat_names().any(|name| name.host == *host)
            || match host {
                Host::Domain(name) => name == LOCALHOST,
                Host::Ipv4(ip) => *ip == std::net::Ipv4Addr::LOCALHOST || self.listen.ip() == *ip,
                Host::Ipv6(ip) => ip.is_loopback() || self.listen.ip() == *ip,
            }
    }

    /// Wherever a browser could be signed in to the chat, or show one of its frames.
    pub fn own_pages(&self) -> Vec<HostRule> {
        let port = Some(self.listen.port());
        let listening = Authority::parse(&self.listen.to_string());
        let loopback = [LOCALHOST, "127.0.0.1", "[::1]"].into_iter().filter_map(Authority::parse);
        let direct = loopback.chain(listening).chain(self.names.chat_names()).map(|name| Authority { port, ..name });
        let public = self
            .public_url()
            .and_then(|url| Some(Authority { port: url.port_or_known_default(), ..Authority::of(url)? }));
        // A proxy may serve an allowed name at any port.
        let named = public.into_iter().chain(self.names.allowed_hosts.iter().cloned());
        let chat = direct.chain(named).map(|name| name.rule(name.host.to_string() == LOCALHOST));
        chat.chain(self.names.sandbox_domain.iter().map(|domain| domain.rule(true))).collect()
    }

    /// `None` for a name that nobody listed, which may be an attacker's, rebound to this address.
    pub fn place(&self, host_header: &str) -> Option<Place> {
        let authority = Authority::parse(host_header)?;
        let listens_on = |ip: IpAddr| ip.is_loopback() || self.listen.ip() == ip || self.listen.ip().is_unspecified();
        let is_chat = self.names.chat_names().any(|name| name.host == authority.host)
            || match &authority.host {
                Host::Domain(name) => name == LOCALHOST,
                Host::Ipv4(ip) => listens_on((*ip).into()),
                Host::Ipv6(ip) => listens_on((*ip).into()),
            };
        if is_chat {
            return Some(Place::Chat(authority));
        }
        let Host::Domain(name) = &authority.host else { return None };
        let (label, parent) = name.split_once('.')?;
        let is_sandbox = self.names.sandbox_domain.as_ref().is_some_and(|domain| domain.host.to_string() == parent);
        (parent == LOCALHOST || is_sandbox).then(|| Place::Frame(label.to_owned()))
    }

    /// Whether a page on `origin` is the chat itself, for a request that came to `host`.
    pub fn is_own_origin(&self, origin: &str, host: &Authority) -> bool {
        let Ok(origin) = Url::parse(origin) else { return false };
        match &self.names.public_url {
            Some(public) if public.host() == origin.host() && !host.is_loopback() => public.origin() == origin.origin(),
            Some(public) if public.origin() == origin.origin() => true,
            _ => matches!(origin.scheme(), "http" | "https") && Authority::of(&origin).as_ref() == Some(host),
        }
    }

    /// The origin of the frame `label`, or `None` where frames must be opaque. The label `*` gives a CSP source.
    pub fn frame_origin(&self, label: &str, host: &Authority) -> Option<String> {
        // A proxy may have replaced the Host header, so the public URL is the better witness.
        let public = self.names.public_url.as_ref();
        let page = public.and_then(Authority::of).unwrap_or_else(|| host.clone());
        let parent = match &self.names.sandbox_domain {
            Some(domain) => Authority { host: domain.host.clone(), port: domain.port.or(page.port) },
            None if page.is_loopback() => Authority { host: Host::Domain(LOCALHOST.into()), port: page.port },
            None => return None,
        };
        Some(format!("{}://{label}.{parent}", public.map_or("http", Url::scheme)))
    }

    /// Cookies ignore ports, so two servers on one machine need different names.
    pub fn cookie_name(&self) -> String {
        let port = self.names.public_url.as_ref().and_then(Url::port_or_known_default);
        format!("sidelight_{}", port.unwrap_or(self.listen.port()))
    }

    pub fn needs_secure_cookie(&self, host: &Authority) -> bool {
        let is_extra_name = self.names.allowed_hosts.iter().any(|name| name.host == host.host);
        let is_public = |public: &Url| public.host().is_some_and(|name| name.to_owned() == host.host);
        self.names
            .public_url
            .as_ref()
            .is_some_and(|public| public.scheme() == "https" && (is_public(public) || !is_extra_name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(public_url: Option<&str>, sandbox_domain: Option<&str>) -> Names {
        Names {
            public_url: public_url.map(|url| Names::parse_public_url(url).unwrap()),
            issuer: None,
            sandbox_domain: sandbox_domain.map(|domain| Authority::from_setting(domain).unwrap()),
            allowed_hosts: vec![Authority::from_setting("http://Laptop.internal/").unwrap()],
        }
    }

    fn site(public_url: Option<&str>, sandbox_domain: Option<&str>) -> Site {
        Site::new(names(public_url, sandbox_domain), "127.0.0.1:7410".parse().unwrap())
    }

    fn host(text: &str) -> Authority {
        Authority::parse(text).unwrap()
    }

    #[test]
    fn only_listed_names_are_served() {
        let site = site(Some("https://Example.com/chat"), Some("frames.example.net"));
        for chat in ["localhost:7410", "127.0.0.1", "[::1]:7410", "[::1]", "EXAMPLE.com", "laptop.internal:80"] {
            assert!(matches!(site.place(chat), Some(Place::Chat(_))), "{chat}");
        }
        for frame in ["v1.localhost:7410", "v1.frames.example.net"] {
            assert_eq!(site.place(frame), Some(Place::Frame("v1".into())));
        }
        for other in [
            "",
            "evil.test",
            "localhost.evil.test",
            "a.b.localhost",
            "frames.example.net",
            "192.0.2.1",
            "a@localhost",
            "a;b.localhost",
        ] {
            assert_eq!(site.place(other), None, "{other}");
        }
    }

    #[test]
    fn only_the_chats_own_origin_counts() {
        let local = site(None, None);
        assert!(local.is_own_origin("http://localhost:7410", &host("localhost:7410")));
        for other in
            ["null", "http://localhost:3000", "http://v1.localhost:7410", "http://127.0.0.1:7410", "http://localhost"]
        {
            assert!(!local.is_own_origin(other, &host("localhost:7410")), "{other}");
        }
        let public = site(Some("https://example.com/"), None);
        assert!(public.is_own_origin("https://example.com", &host("example.com")));
        assert!(public.is_own_origin("https://example.com", &host("127.0.0.1:7410")));
        assert!(!public.is_own_origin("http://example.com", &host("example.com")));
    }

    #[test]
    fn frames_get_origins_only_where_names_can_resolve() {
        let direct = host("127.0.0.1:7410");
        assert_eq!(site(None, None).frame_origin("v", &direct).unwrap(), "http://v.localhost:7410");
        assert_eq!(site(None, None).frame_origin("v", &host("laptop.internal:7410")), None);
        assert_eq!(site(Some("https://example.com/"), None).frame_origin("v", &direct), None);
        let deployed = site(Some("https://example.com:8443/"), Some("example.net"));
        assert_eq!(deployed.frame_origin("*", &direct).unwrap(), "https://*.example.net:8443");
    }

    #[test]
    fn a_sandbox_domain_must_be_another_site() {
        let clash = |public, sandbox| names(Some(public), Some(sandbox)).name_sharing_sandbox_site().is_some();
        assert!(clash("https://chat.example.co.uk", "frames.example.co.uk"));
        assert!(clash("https://example.com", "example.com"));
        assert!(clash("https://example.com", "frames.laptop.internal"));
        assert!(!clash("https://chat.example.co.uk", "frames.other.co.uk"));
    }
}
