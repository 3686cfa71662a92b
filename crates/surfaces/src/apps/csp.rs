//! The sources that an app may reach, as header values.

use sidelight_protocol::AppCsp;
use url::Host;

const LONGEST_SOURCE: usize = 200;

/// The canonical form of a declared source. `None` if it could mean more than one named site.
pub(super) fn source(declared: &str) -> Option<String> {
    let declared = Some(declared.trim()).filter(|declared| declared.len() <= LONGEST_SOURCE)?;
    if ["blob:", "data:"].contains(&declared) {
        return Some(declared.to_owned());
    }
    let (scheme, rest) = declared.split_once("://").unwrap_or(("https", declared));
    let scheme = ["https", "http", "wss", "ws"].into_iter().find(|known| known.eq_ignore_ascii_case(scheme))?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (name, port) = authority.split_at(authority.find(':').unwrap_or(authority.len()));
    let (wildcard, name) = name.strip_prefix("*.").map_or(("", name), |name| ("*.", name));
    let name = match Host::parse(name).ok()? {
        Host::Domain(name) if wildcard.is_empty() || name.contains('.') => name,
        Host::Ipv4(address) if wildcard.is_empty() => address.to_string(),
        _ => return None,
    };
    let is_made_of = |text: &str, more: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c));
    let is_port = |digits: &str| digits == "*" || (is_made_of(digits, "") && digits.parse::<u16>().is_ok());
    // A CSP path that ends with a slash covers all below it, which is what people mean by a star.
    let path = path.strip_suffix('*').filter(|path| path.ends_with('/')).unwrap_or(path);
    let path = if path == "/" { "" } else { path };
    let is_sound = name.split('.').all(|label| !label.is_empty() && is_made_of(label, "-"))
        && port.strip_prefix(':').is_none_or(is_port)
        && is_made_of(path, "/-._~%@");
    let source = format!("{scheme}://{wildcard}{name}{port}{path}");
    (is_sound && source.len() <= LONGEST_SOURCE).then_some(source)
}

/// Real apps need `eval`, and scripts and workers from `blob:` and `data:`. None of those reaches the network.
/// `'self'` is left out because, for an opaque frame, it would name the chat.
pub(crate) fn content_security_policy(csp: &AppCsp) -> String {
    let or_none = |sources: &[String]| if sources.is_empty() { "'none'".to_owned() } else { sources.join(" ") };
    let local_and = |sources: &[String]| {
        let remote = sources.iter().filter(|source| source.contains("://"));
        remote.fold("blob: data:".to_owned(), |all, source| all + " " + source)
    };
    let resources = local_and(&csp.resource_domains);
    format!(
        "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' {resources}; style-src 'unsafe-inline' {resources}; \
         img-src {resources}; font-src {resources}; media-src {resources}; connect-src {}; frame-src {}; \
         worker-src blob: data:; base-uri {}; form-action 'none'",
        local_and(&csp.connect_domains),
        or_none(&csp.frame_domains),
        or_none(&csp.base_uri_domains),
    )
}

/// The declared hosts and ports, as URL patterns. Scheme and path are left to the CSP.
pub(crate) fn connection_allowlist(csp: &AppCsp) -> String {
    let sources = [&csp.connect_domains, &csp.resource_domains, &csp.frame_domains].into_iter().flatten();
    let pattern = |source: &String| {
        let (scheme, rest) = source.split_once("://")?;
        let authority = rest.split('/').next()?;
        // A URL has no port where that is its scheme's own.
        let usual_port = if matches!(scheme, "https" | "wss") { ":443" } else { ":80" };
        Some(format!("\"*://{}\"", authority.strip_suffix(usual_port).unwrap_or(authority)))
    };
    let mut patterns: Vec<String> = sources.filter_map(pattern).collect();
    patterns.sort();
    patterns.dedup();
    format!("({})", patterns.join(" "))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn sources_are_read_as_people_write_them() {
        for (declared, expected) in [
            ("https://unpkg.com", "https://unpkg.com"),
            (" HTTPS://*.OpenStreetMap.org/ ", "https://*.openstreetmap.org"),
            ("cesium.com", "https://cesium.com"),
            ("ws://localhost:*", "ws://localhost:*"),
            ("http://127.0.0.1:5173/*", "http://127.0.0.1:5173"),
            ("https://cdn.example/npm/@a/b/*", "https://cdn.example/npm/@a/b/"),
            ("https://bücher.example", "https://xn--bcher-kva.example"),
            ("blob:", "blob:"),
        ] {
            assert_eq!(source(declared).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_source_that_names_no_one_site_is_refused() {
        let wide = ["", "*", "https:", "https://*", "https://*.com", "*://a.example", "'self'", "'unsafe-inline'"];
        let odd = ["javascript://a", "https://a@b.example", "a.example b.example", "a.example,*", "a.example:+1"];
        for declared in wide.into_iter().chain(odd) {
            assert_eq!(source(declared), None, "{declared}");
        }
    }

    #[test]
    fn an_app_that_declares_nothing_reaches_nothing() {
        let csp = AppCsp::default();
        assert!(!content_security_policy(&csp).contains("//") && !content_security_policy(&csp).contains("self"));
        assert_eq!(connection_allowlist(&csp), "()");
    }

    #[test]
    fn a_host_is_opened_only_at_its_declared_port() {
        let declared =
            ["https://a.example:443/x/", "wss://a.example", "http://localhost:5173", "ws://b.example:*", "blob:"];
        let csp = AppCsp { connect_domains: declared.map(String::from).into(), ..AppCsp::default() };
        assert_eq!(connection_allowlist(&csp), r#"("*://a.example" "*://b.example:*" "*://localhost:5173")"#);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..sidelight_testkit::seeded() })]

        #[test]
        fn a_granted_source_is_one_word_of_a_header(
            declared in r#"(https?://|wss://)?(\*\.)?[a-cé%3B.]{1,8}(:[0-9*]{0,3})?(/[a-c/*]{0,4})?[ ;,'"\n\\a*]{0,2}"#
        ) {
            if let Some(granted) = source(&declared) {
                prop_assert!(granted.chars().all(|c| c.is_ascii_graphic() && !";,'\"\\".contains(c)), "{}", granted);
                prop_assert_eq!(source(&granted), Some(granted));
            }
        }

        #[test]
        fn fuzz_a_granted_source_names_the_host_that_a_url_parser_reads(
            declared in sidelight_testkit::mutated_text(
                ["https://*.maps.example.org/", "cdn.example/npm/@a/*", "ws://localhost:*", "http://127.0.0.1:5173", "blob:"]
                    .map(String::from).into()
            )
        ) {
            let Some(granted) = source(&declared).filter(|granted| granted.contains("://")) else { return Ok(()) };
            let concrete = granted.replacen("://*.", "://any.", 1).replacen(":*", ":1", 1);
            let url = url::Url::parse(&concrete).unwrap();
            let host = concrete.split_once("://").unwrap().1.split([':', '/']).next();
            prop_assert!(url.host_str() == host && url.username().is_empty() && !concrete.contains('*'), "{}", granted);
            prop_assert_eq!(source(&granted), Some(granted.clone()));
            let directives = |csp: &AppCsp| content_security_policy(csp).matches([';', ',']).count();
            let csp = AppCsp { connect_domains: vec![granted.clone()], frame_domains: vec![granted], ..AppCsp::default() };
            prop_assert_eq!(directives(&csp), directives(&AppCsp::default()));
            prop_assert_eq!(connection_allowlist(&csp).matches(['"', ' ']).count(), 2);
        }
    }
}
