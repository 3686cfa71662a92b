//! The documents that frames load, each with the policy that confines it.

use sidelight_protocol::AppManifest;
use sidelight_store::{StoredView, new_id};

use crate::apps::csp;

const HEAD: &str =
    r#"<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#;
const NO_NETWORK: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; font-src data: blob:; \
                          media-src data: blob:; base-uri 'none'; form-action 'none'";

/// What the host puts into frames, from the web build.
pub struct FrameAssets {
    pub inject_script: String,
    pub app_script: String,
    pub preview_script: String,
    pub tokens_css: String,
    pub shell_css: String,
}

pub struct Document {
    pub html: String,
    /// Without `sandbox` and `frame-ancestors`, which depend on where it is served.
    pub content_security_policy: String,
    /// Closes what CSP cannot: navigation, preconnect and WebRTC. Absent where the page is to load another site.
    pub connection_allowlist: Option<String>,
}

impl Document {
    pub fn view(assets: &FrameAssets, stored: &StoredView) -> Self {
        let html = stored.html.as_deref().unwrap_or_default().trim_start_matches('\u{feff}');
        match (&stored.manifest, &stored.view.url) {
            (Some(manifest), _) => Self::app(assets, html, manifest),
            (None, Some(url)) => Self::wrapper(url, &stored.view.title),
            (None, None) => Self::page(assets, html),
        }
    }

    /// A blank page that the host fills as HTML streams. Only the host's own script can run in it.
    pub fn preview(assets: &FrameAssets) -> Self {
        let FrameAssets { preview_script, tokens_css, shell_css, .. } = assets;
        let nonce = new_id("n");
        Self {
            html: format!(
                r#"{HEAD}<style>{tokens_css}{shell_css}</style><script nonce="{nonce}">{preview_script}</script>"#
            ),
            content_security_policy: format!("{NO_NETWORK}; script-src 'nonce-{nonce}'"),
            connection_allowlist: Some("()".into()),
        }
    }

    /// The host's part comes first even in a whole document: parsers skip a second doctype and merge a late `<html>`.
    fn page(assets: &FrameAssets, html: &str) -> Self {
        let FrameAssets { inject_script, tokens_css, shell_css, .. } = assets;
        let shell_css = if is_whole_document(html) { "" } else { shell_css };
        let lines: usize = [tokens_css, shell_css, inject_script].iter().map(|text| text.matches('\n').count()).sum();
        Self {
            html: format!(
                r#"{HEAD}<style>{tokens_css}{shell_css}</style><script data-lines-before="{lines}">{inject_script}</script>{html}"#
            ),
            content_security_policy: format!(
                "{NO_NETWORK}; script-src 'unsafe-inline' 'unsafe-eval' blob:; worker-src blob:"
            ),
            connection_allowlist: Some("()".into()),
        }
    }

    /// An app brings its own styles, and gets the host's through its handshake.
    fn app(assets: &FrameAssets, html: &str, manifest: &AppManifest) -> Self {
        let script = &assets.app_script;
        let lines = script.matches('\n').count();
        Self {
            html: format!(r#"{HEAD}<script data-lines-before="{lines}">{script}</script>{html}"#),
            content_security_policy: csp::content_security_policy(&manifest.csp),
            connection_allowlist: Some(csp::connection_allowlist(&manifest.csp)),
        }
    }

    /// The chat page may frame only sandbox origins, so another site loads one level down.
    fn wrapper(url: &str, title: &str) -> Self {
        let [url, title] = [url, title].map(html_escape::encode_double_quoted_attribute);
        Self {
            html: format!(
                r#"{HEAD}<style>html,body,iframe{{display:block;width:100%;height:100%;margin:0;border:0}}iframe{{background:#fff}}</style><iframe src="{url}" title="{title}" referrerpolicy="no-referrer" sandbox="allow-scripts allow-forms allow-same-origin"></iframe>"#
            ),
            content_security_policy: format!("{NO_NETWORK}; frame-src https:"),
            connection_allowlist: None,
        }
    }
}

fn is_whole_document(html: &str) -> bool {
    let mut rest = html.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    ["<!doctype", "<html>", "<html "]
        .iter()
        .any(|start| rest.get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assets() -> FrameAssets {
        let [inject_script, preview_script, tokens_css, shell_css] =
            ["a\nb\n", "p", ":root{}\n", "shell{}\n"].map(String::from);
        FrameAssets { inject_script, app_script: String::new(), preview_script, tokens_css, shell_css }
    }

    #[test]
    fn only_a_fragment_gets_the_shell() {
        for whole in ["<!DOCTYPE html><p>", "\n<!-- made --> <HTML lang=en>", "<html>"] {
            assert!(!Document::page(&assets(), whole).html.contains("shell{}"), "{whole}");
        }
        for fragment in ["<p>é", "<html-card>", "é", "<!-- open"] {
            assert!(Document::page(&assets(), fragment).html.contains("shell{}"), "{fragment}");
        }
    }

    #[test]
    fn the_script_is_told_how_many_lines_precede_the_page() {
        let html = Document::page(&assets(), "<p>").html;
        assert!(html.contains(&format!("data-lines-before=\"{}\"", html.lines().count() - 1)));
    }

    #[test]
    fn a_title_stays_text_in_the_wrapper() {
        let html = Document::wrapper("https://example.com/?a=1&b=2", "\"><script>").html;
        assert!(html.contains(r#"src="https://example.com/?a=1&amp;b=2" title="&quot;&gt;&lt;script&gt;""#));
    }
}
