//! Addresses that a step may not touch, whatever the person has granted.

use sidelight_protocol::HostRule;
use url::Url;

#[derive(Clone, Debug, Default)]
pub struct OffLimits {
    /// An agent that could use these could approve its own calls.
    pub own: Vec<HostRule>,
    pub blocked: Vec<HostRule>,
}

impl OffLimits {
    pub(super) fn rules(&self) -> Vec<HostRule> {
        [&self.own[..], &self.blocked].concat()
    }

    /// The error is a whole sentence.
    pub(super) fn admit(&self, address: &str) -> Result<Url, String> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("Only whole http:// and https:// addresses can be opened.")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("An address cannot hold a user name or a password.".into());
        }
        self.check(&url, url.port_or_known_default())?;
        Ok(url)
    }

    /// For a host that may come without its port. The extension judges the tab that it then finds.
    pub(super) fn admit_host(&self, host: &str) -> Result<(), String> {
        let url = Url::parse(&format!("x://{host}")).ok().filter(|url| url.path().is_empty());
        let port = url.ok_or("A host is a name such as example.com, with no scheme or path.")?.port();
        self.check(&Url::parse(&format!("http://{host}")).map_err(|_| "That is not a host name.")?, port)
    }

    fn check(&self, url: &Url, port: Option<u16>) -> Result<(), String> {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let covers = |rule: &HostRule| {
            let rest = host.strip_suffix(&rule.host);
            rest.is_some_and(|rest| rest.is_empty() || (rule.subdomains && rest.ends_with('.')))
                && (rule.port.is_none() || rule.port == port)
        };
        if self.own.iter().any(covers) {
            Err("Sidelight's own pages cannot be used through the browser.".into())
        } else if self.blocked.iter().any(covers) {
            Err(format!("This server's operator has blocked {host}."))
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits() -> OffLimits {
        let rule = |host: &str, port, subdomains| HostRule { host: host.into(), port, subdomains };
        OffLimits {
            own: vec![rule("127.0.0.1", Some(7410), false), rule("chat.example.com", Some(443), false)],
            blocked: vec![rule("bank.example", None, true)],
        }
    }

    #[test]
    fn an_address_is_judged_however_it_is_spelled() {
        for (address, why) in [
            ("javascript:alert(1)", "http"),
            ("file:///etc/passwd", "http"),
            ("chrome://settings", "http"),
            ("view-source:https://example.com", "http"),
            ("example.com", "http"),
            ("https://me:pw@example.com", "password"),
            ("http://2130706433:7410/", "own pages"),
            ("http://127.1:7410/", "own pages"),
            (" HTTPS://Chat.Example.com./x", "own pages"),
            ("https://www.BANK.example:8443", "blocked"),
            ("https://bank。example", "blocked"),
            ("https://bank.example\\@example.com", "blocked"),
        ] {
            assert!(limits().admit(address).unwrap_err().contains(why), "{address}");
        }
        for address in ["http://127.0.0.1:3000", "https://notbank.example", "https://a.chat.example.com"] {
            assert!(limits().admit(address).is_ok(), "{address}");
        }
    }

    #[test]
    fn a_bare_host_is_refused_only_where_its_port_cannot_matter() {
        for host in ["bank.example", "127.0.0.1:7410", "chat.example.com:443", "https://example.com", ""] {
            assert!(limits().admit_host(host).is_err(), "{host}");
        }
        assert_eq!((limits().admit_host("127.0.0.1"), limits().admit_host("example.com:80")), (Ok(()), Ok(())));
    }
}
