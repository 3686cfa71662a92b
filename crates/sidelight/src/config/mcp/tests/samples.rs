//! Each tool's file, with the values that the tool itself would use.

use super::*;

#[track_caller]
fn assert_read(file: &str, servers: Value, skipped: &[(&str, &str)]) {
    let home = Home::with_samples();
    let config = home.import(&[file]);
    assert_skipped(&config, skipped);
    assert_eq!(home.describe(&config), servers);
}

#[test]
fn claude_desktop_expands_nothing() {
    let servers = json!({
        "files": {"command": "npx", "args": ["-y", "files-server", "~/Café notes"], "cwd": "$HOME"},
        "web-search-beta": {
            "name": "Web Search (Beta)", "command": "npx", "env": {"TOKEN": "Bearer pa${ss}"}, "cwd": "$HOME",
            "args": ["mcp-remote", "https://search.example.com/mcp", "--header", "Authorization:${TOKEN}"],
        },
    });
    assert_read("Claude/claude_desktop_config.json", servers, &[]);
}

#[test]
fn claude_code_runs_a_projects_servers_in_its_folder() {
    let servers = json!({
        "api": {
            "url": "https://api.example.com/mcp", "headers": {"Authorization": "Bearer t0ken"},
            "client": "shop", "scopes": ["read", "write"],
        },
        "db": {
            "command": "$HOME/shop/bin/db", "args": ["--token", "t0ken", "$TOKEN", "$HOME/shop/data"],
            "env": {"TOKEN": "t0ken", "MODE": "safe", "EXTRA": ""}, "cwd": "$HOME/shop",
        },
    });
    assert_read("shop/.mcp.json", servers, &[("events", "type \"sse\") is not supported")]);
}

#[test]
fn claude_code_keeps_projects_in_the_persons_file() {
    let servers = json!({
        "docs": {"url": "https://docs.example.com/mcp"},
        "browser": {"command": "npx", "args": ["browser-server"], "cwd": "$HOME/shop", "disabled": true},
        "orders": {"command": "uv", "args": ["run", "orders.py"], "cwd": "$HOME/shop"},
    });
    assert_read(".claude.json", servers, &[("old (Claude Code, gone)", "does not exist")]);
}

#[test]
fn cursor_takes_a_command_line_and_a_url_with_no_type() {
    let servers = json!({
        "bridge": {"command": "npx", "args": ["mcp-remote", "X-Key:${TOKEN}"], "env": {"TOKEN": "own"}, "cwd": "$HOME"},
        "notes": {
            "command": "npx", "args": ["-y", "notes-server", "$HOME/notes"], "env": {"KEY": "t0ken"}, "cwd": "$HOME",
            "disabled": true,
        },
        "tickets": {"url": "https://tickets.example.com/mcp", "client": "id", "secret": "t0ken", "scopes": ["read"]},
    });
    assert_read(".cursor/mcp.json", servers, &[("project", "belongs to no project")]);
}

#[test]
fn vs_code_has_a_workspace_and_an_env_file() {
    let servers = json!({
        "com-example-stock": {
            "name": "com.example/stock", "command": "node", "cwd": "$HOME/shop/tools",
            "args": ["$HOME/shop/stock.js", "shop", "$HOME/cache"],
            "env": {"DB": "postgres://db/shop?a=1", "GREETING": "Grüß # dich", "PORT": "8080", "PATH": "/bin:/opt/bin"},
        },
        "wiki": {"url": "https://wiki.example.com/mcp", "headers": {"X-Key": "t0ken"}},
    });
    assert_read("shop/.vscode/mcp.json", servers, &[("asks", "${input:key} is not supported")]);
}

#[test]
fn vs_code_has_servers_among_its_settings() {
    let servers = json!({"time": {"command": "uvx", "args": ["time-server"], "env": {"KEY": "t0ken"}, "cwd": "$HOME"}});
    assert_read("Code/User/settings.json", servers, &[]);
    let home = Home::new();
    for text in [
        r#"{"mcp.servers": {"a": {"command": "x"}}}"#,
        r#"{"settings": {"mcp": {"servers": {"a": {"command": "x"}}}}}"#,
    ] {
        home.write("a.json", text);
        assert_eq!(ids(&home.import(&["a.json"])), ["a"]);
    }
}

#[test]
fn opencode_has_its_own_references() {
    let servers = json!({
        "lint": {
            "command": "sh", "args": ["-c", "lint ${TOKEN} '{\"a\":{}}'"], "cwd": "$HOME/shop",
            "env": {"KEY": "t0ken", "OTHER": "from a file"},
        },
        "servers": {
            "url": "https://fleet.example.com/mcp", "client": "id", "secret": "t0ken", "scopes": ["a", "b"],
            "disabled": true,
        },
    });
    assert_read("shop/opencode.jsonc", servers, &[]);
    let servers = json!({
        "maps": {"url": "https://maps.example.com/mcp", "headers": {"Authorization": "Bearer t0ken"}},
        "shell": {"command": "$HOME/bin/shell", "args": ["--safe"], "cwd": "$HOME", "disabled": true},
    });
    assert_read(".config/opencode/opencode.jsonc", servers, &[]);
}

#[test]
fn a_shell_keeps_its_own_variables() {
    let home = Home::new();
    home.write("a.json", r#"{"mcpServers": {"a": {"command": "sh", "args": ["-c", "x=1; a ${x} ${1} ${TOKEN} ${"]}}}"#);
    assert_eq!(home.describe(&home.import(&["a.json"]))["a"]["args"][1], "x=1; a ${x} ${1} t0ken ${");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let home = Home::with_samples();
    let files: Vec<&str> = SAMPLES.iter().map(|(_, place)| *place).filter(|place| place.contains(".json")).collect();
    let clean = home.import(&files);
    let ways: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| format!("\n\n{}", text.replace('\n', " \t\n")),
        |text| text.trim_end().replace("  ", "\t"),
    ];
    for save in ways {
        for (_, place) in SAMPLES {
            let text = fs::read_to_string(home.0.path().join(place)).unwrap();
            home.write(place, save(&text));
            assert_eq!(home.import(&files), clean, "{place}");
            home.write(place, text);
        }
    }
}
