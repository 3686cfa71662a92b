//! A bad entry or file is named, shows no secret, and costs only itself.

use super::*;

const GOOD: &str = r#""good": {"command": "x"}"#;

#[test]
fn a_bad_entry_costs_only_itself() {
    let home = Home::new();
    for (entry, cause) in [
        (r#""npx s3cret""#, "not an object"),
        (r#"{}"#, "neither a command nor a url"),
        (r#"{"enabled": false}"#, "set disabled in [mcp.bad]"),
        (r#"{"command": "x", "url": "https://a.example"}"#, "both"),
        (r#"{"type": "http", "command": "x"}"#, "needs a url"),
        (r#"{"type": "ws", "url": "wss://a.example/s3cret"}"#, "\"ws\" is not supported"),
        (r#"{"command": []}"#, "needs a command"),
        (r#"{"command": "npx a --key s3cret"}"#, "its arguments in args"),
        (r#"{"command": "x", "args": "--key s3cret"}"#, "args: write a list"),
        (r#"{"command": "x", "args": ["--python", 3.10]}"#, "each item in quotes"),
        (r#"{"command": "x", "Args": ["a"]}"#, "the nearest key is \"args\""),
        (r#"{"command": "x", "env_file": ".env"}"#, "the nearest key is \"envFile\""),
        (r#"{"command": "x", "disabled": "true"}"#, "disabled: write true or false"),
        (r#"{"command": "x", "env": ["KEY=s3cret"]}"#, "env: write names"),
        (r#"{"command": "x", "env": {"KEY=s3cret": ""}}"#, "starts \"KEY\""),
        (r#"{"command": "x", "env": {"KEY": "s3cret${NOPE}"}}"#, "env: the variable NOPE is not set"),
        (r#"{"command": "x", "args": ["${env:NOPE}"]}"#, "args: the variable NOPE is not set"),
        (r#"{"command": "x", "args": ["${A:-${TOKEN}}"]}"#, "another variable"),
        (r#"{"command": "x", "envFile": "nope.env"}"#, "nope.env: there is no such file"),
        (r#"{"command": "x", "sandboxEnabled": true}"#, "sandbox"),
        (r#"{"url": "a.example/s3cret"}"#, "url: write an address"),
        (r#"{"url": "https://me:s3cret@a.example"}"#, "use an Authorization header"),
        (r#"{"url": "https://a.example", "headersHelper": "get-key"}"#, "headersHelper"),
        (r#"{"url": "https://a.example", "headers": {"A": "s3cret\nB: c"}}"#, "line break"),
        (r#"{"url": "https://a.example", "headers": {"Authorization: s3cret": ""}}"#, "not a header's name"),
    ] {
        home.write("a.json", format!(r#"{{"mcpServers": {{"bad": {entry}, {GOOD}}}}}"#));
        let config = home.import(&["a.json"]);
        assert_skipped(&config, &[("bad", cause)]);
        assert_eq!(ids(&config), ["good"]);
    }
}

#[test]
fn a_bad_file_costs_only_itself() {
    let home = Home::new();
    home.write("good.json", format!(r#"{{"servers": {{{GOOD}}}}}"#));
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [
        (&b" \n"[..], "empty"),
        (&utf16, "not UTF-8"),
        (b"```json\n{}\n```", "remove the ```"),
        (b"[]", "not a JSON object"),
        (br#"{"mcp_servers": {}}"#, "but has \"mcp_servers\""),
        (br#"{"mcpServers": [{"name": "a"}]}"#, "under its name"),
        (br#""mcpServers": {}"#, "between one { and its }"),
        (b"{\n\"mcpServers\": {\"a\": {\"command\": s3cret}}}", "line 2"),
        (br#"{"mcpServers": {"a": {"command": "x", "args": ["s3cret" "b"]}}}"#, "Expected comma"),
        (br#"{"mcpServers": {"a": {"command": "C:\Users\s3cret"}}}"#, "write each \\"),
        ("{“mcpServers”: {}}".as_bytes(), "U+201C"),
        ("[".repeat(100_000).as_bytes(), "nesting"),
    ] {
        home.write("bad.json", content);
        let config = home.import(&["bad.json", "good.json"]);
        assert_skipped(&config, &[("", cause)]);
        assert_eq!(ids(&config), ["good"]);
    }
    assert_skipped(&home.import(&["nope.json", ""]), &[("", "no such file"), ("", "cannot be read")]);
}

#[test]
fn a_key_that_a_later_one_hides_is_named() {
    let home = Home::new();
    let pasted_twice = "{\"mcpServers\": {\"a\": {}},\n\"mcpServers\": {\n\"b\": {},\n\"b\": {\"command\": \"x\"}}}";
    home.write("a.json", pasted_twice);
    let config = home.import(&["a.json"]);
    assert_skipped(&config, &[("b", "line 3"), ("mcpServers", "line 1")]);
    assert_eq!(ids(&config), ["b"]);
}

#[test]
fn one_name_in_two_files_is_one_server_or_two() {
    let home = Home::new();
    let file = |url: &str| format!(r#"{{"mcpServers": {{"git": {{"url": "https://{url}"}}}}}}"#);
    home.write("a.json", file("a.example"));
    home.write("same.json", file("a.example"));
    home.write(".cursor/mcp.json", file("b.example"));
    let files = ["a.json", "a.json", "same.json", ".cursor/mcp.json"];
    let config = home.import(&files);
    assert_skipped(&config, &[("git", "the same as the server git")]);
    let other = json!({"name": "git (Cursor)", "url": "https://b.example/"});
    assert_eq!(home.describe(&config), json!({"git": {"url": "https://a.example/"}, "git-f7da": other}));

    home.write("a.json", file("${NOPE}"));
    home.write("same.json", file("${NOPE}"));
    assert_eq!(ids(&home.import(&files)), ["git-f7da"]);
}
