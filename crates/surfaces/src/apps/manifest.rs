//! From a resource's `_meta`, which its server wrote, to what its app is granted.

use serde::Deserialize;
use serde_json::Value;
use sidelight_protocol::{AppCsp, AppDialect, AppManifest, AppPermission, DisplayMode, JsonObject};
use sidelight_threads::clip;

use super::csp;

/// Each goes into a header several times, and proxies refuse large headers.
const MOST_SOURCES: usize = 32;
const MOST_WARNINGS: usize = 20;

pub(super) fn is_described(meta: &Value) -> bool {
    meta["ui"].is_object() || meta["openai/widgetCSP"].is_object()
}

pub(super) fn prefers_border(meta: &Value) -> Option<bool> {
    meta["ui"]["prefersBorder"].as_bool().or(meta["openai/widgetPrefersBorder"].as_bool())
}

pub(super) fn read(meta: &Value, dialect: AppDialect, tool: JsonObject) -> AppManifest {
    let ui = &meta["ui"];
    let mut warnings = Vec::new();
    let mut sources = |key: &str, openai_key: &str| {
        let declared = if ui["csp"].is_object() { &ui["csp"][key] } else { &meta["openai/widgetCSP"][openai_key] };
        sources(key, declared, &mut warnings)
    };
    let csp = AppCsp {
        connect_domains: sources("connectDomains", "connect_domains"),
        resource_domains: sources("resourceDomains", "resource_domains"),
        frame_domains: sources("frameDomains", "frame_domains"),
        base_uri_domains: sources("baseUriDomains", "base_uri_domains"),
    };
    let mut permissions = Vec::new();
    for (name, wish) in ui["permissions"].as_object().into_iter().flatten() {
        match AppPermission::deserialize(Value::from(name.as_str())) {
            Ok(_) if matches!(wish, Value::Null | Value::Bool(false)) => {}
            Ok(permission) => permissions.push(permission),
            Err(_) => warnings.push(format!("permissions: \"{}\" is not one that an app can have.", clip(name, 100))),
        }
    }
    warnings.truncate(MOST_WARNINGS);
    let mode = |mode: &Value| DisplayMode::deserialize(mode).ok();
    let modes = ui["availableDisplayModes"].as_array().map(|modes| modes.iter().filter_map(mode).collect::<Vec<_>>());
    AppManifest {
        dialect,
        tool,
        csp,
        permissions,
        available_display_modes: modes.filter(|modes| !modes.is_empty()),
        preferred_display_mode: mode(&ui["preferredDisplayMode"]),
        warnings,
    }
}

fn sources(key: &str, declared: &Value, warnings: &mut Vec<String>) -> Vec<String> {
    let declared = match declared {
        Value::Null => &[],
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    if declared.len() > MOST_SOURCES {
        warnings.push(format!("{key}: only the first {MOST_SOURCES} are allowed."));
    }
    let mut granted = Vec::new();
    for item in declared.iter().take(MOST_SOURCES) {
        match item.as_str().and_then(csp::source) {
            Some(source) if granted.contains(&source) => {}
            Some(source) => granted.push(source),
            None => warnings.push(format!(
                "{key}: {} stays blocked. Write an origin, such as \"https://*.example.com\".",
                clip(&item.to_string(), 100)
            )),
        }
    }
    granted
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn manifest(meta: Value) -> AppManifest {
        read(&meta, AppDialect::Mcp, JsonObject::new())
    }

    #[test]
    fn a_bad_wish_is_named_and_costs_only_itself() {
        let granted = manifest(json!({"ui": {
            "csp": {"connectDomains": ["https://a.example; script-src *", "https://b.example", 7]},
            "permissions": {"camera": {}, "usb": {}, "microphone": false},
            "availableDisplayModes": ["inline", "theatre"],
        }}));
        assert_eq!(granted.csp.connect_domains, ["https://b.example"]);
        assert_eq!(granted.permissions, [AppPermission::Camera]);
        assert_eq!(granted.available_display_modes, Some(vec![DisplayMode::Inline]));
        assert_eq!(granted.warnings.len(), 3);
    }

    #[test]
    fn openais_policy_counts_where_there_is_no_other() {
        let openai = json!({"resource_domains": ["https://a.example"]});
        assert_eq!(manifest(json!({"openai/widgetCSP": openai})).csp.resource_domains, ["https://a.example"]);
        assert_eq!(manifest(json!({"openai/widgetCSP": openai, "ui": {"csp": {}}})).csp, AppCsp::default());
    }
}
