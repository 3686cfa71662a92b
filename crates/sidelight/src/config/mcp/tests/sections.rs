//! `[mcp.*]`.

use super::*;

#[test]
fn a_section_defines_a_program_or_an_address() {
    let home = Home::new();
    let text = r#"
        [mcp.local]
        command = "./run.sh"
        args = ["--port", 80, "${TOKEN}", "$${KEPT}"]
        env = { KEY = "${NOPE:-x}" }
        cwd = "~/shop"
        trusted = true
        [mcp.plain]
        command = "npx"
        disabled = true
        [mcp.remote]
        name = "Far away"
        url = "https://a.example/mcp"
        headers = { Authorization = "Bearer ${TOKEN}" }
        oauth = { client_id = "i", client_secret = "s", client_metadata_url = "https://b.example/c", scopes = ["x"] }
    "#;
    let servers = json!({
        "local": {
            "command": "$HOME/shop/run.sh", "args": ["--port", "80", "t0ken", "${KEPT}"], "env": {"KEY": "x"},
            "cwd": "$HOME/shop", "trusted": true,
        },
        "plain": {"command": "npx", "cwd": "$HOME/etc", "disabled": true},
        "remote": {
            "name": "Far away", "url": "https://a.example/mcp", "headers": {"Authorization": "Bearer t0ken"},
            "client": "i", "secret": "s", "metadata": "https://b.example/c", "scopes": ["x"],
        },
    });
    assert_eq!(home.describe(&home.load(text).unwrap()), servers);
}

#[test]
fn a_mistake_in_a_section_is_an_error_with_its_line() {
    for (text, start, cause) in [
        ("[mcp.a]\ncomand = 'x'", "line 2: unknown key mcp.a.comand", "nearest key is command"),
        ("[mcp.a]\nurl = 'http://a'\noauth.clientId = 'x'", "line 3: unknown key", "nearest key is client_id"),
        ("[mcp.a]\ncommand = 'x'\nmcp_config = []", "line 3", "above the first [section]"),
        ("[mcp.a]\ntrusted = true", "line 1: mcp.a", "a command or a url"),
        ("[mcp.a]\nargs = []", "line 1: mcp.a", "needs a command"),
        ("[mcp.a]\ncommand = 'x'\nheaders = {}", "line 3: mcp.a.headers", "does not go with command"),
        ("[mcp.a]\ncommand = 'x'\nargs = '--key s3cret'", "line 3: mcp.a.args", "write a list"),
        ("[mcp.a]\ncommand = 'x'\nenv.KEY = '${NOPE}'", "line 3: mcp.a.env.KEY", "NOPE is not set"),
        ("[mcp.a]\nurl = 'a.example/s3cret'", "line 2: mcp.a.url", "https://"),
        ("[mcp.a]\nurl = 'http://a'\noauth.client_secret = 's3cret'", "line 3: mcp.a.oauth", "client_id"),
        ("[mcp.sidelight]\ncommand = 'x'", "line 1", "[mcp.sidelight-mcp]"),
        ("[mcp.'Web Search (Beta)']\ntrusted = true", "line 1", "[mcp.web-search-beta]"),
        ("[mcp]\ncommand = 'x'", "line 2", "[mcp.NAME]"),
        ("mcp_config = [1]", "line 1: mcp_config", "a list of files"),
    ] {
        let error = Home::new().load(text).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains(cause) && !error.contains("s3cret"), "{error}");
    }
}

#[test]
fn a_section_adjusts_or_replaces_an_imported_server() {
    let home = Home::new();
    let servers = json!({
        "a": {"url": "http://a"}, "off": {"url": "http://b", "disabled": true},
        "asks": {"url": "${input:url}"}, "broken": {},
    });
    home.write("etc/near.json", json!({"servers": servers}).to_string());
    let text = "mcp_config = ['near.json']
        mcp.a.trusted = true
        mcp.off = { disabled = false, name = 'On' }
        mcp.asks.url = 'http://c'
        mcp.broken.trusted = true
        mcp.of.trusted = true";
    let config = home.load(text).unwrap();
    let servers = json!({
        "a": {"url": "http://a/", "trusted": true}, "off": {"url": "http://b/", "name": "On"},
        "asks": {"url": "http://c/"},
    });
    assert_eq!(home.describe(&config), servers);
    assert_skipped(&config, &[("asks", "used in its place"), ("broken", "neither"), ("of", "the nearest is off")]);
}
