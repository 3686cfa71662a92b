//! `sidelight mcp list`. Arguments, values and all of a URL but its origin may be secrets, and are never printed.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use sidelight_mcp::{Endpoint, McpConfig, ServerSpec};

pub(crate) fn print(config: &McpConfig) -> io::Result<()> {
    let mut lines: Vec<String> = config.servers.iter().flat_map(describe).collect();
    if config.servers.is_empty() {
        lines.extend(["No MCP servers. Name them in [mcp.*] or mcp_config.".into(), String::new()]);
    }
    for skipped in &config.skipped {
        let what = skipped.name.as_ref().map(|name| format!("\"{name}\" in ")).unwrap_or_default();
        lines.extend([format!("Skipped {what}{}", skipped.file), format!("  {}", skipped.reason), String::new()]);
    }
    lines.pop();
    let mut output = io::stdout().lock();
    // Another tool's file may have come with a repository, and must not command the terminal.
    match lines.iter().try_for_each(|line| writeln!(output, "{}", line.replace(char::is_control, "\u{fffd}"))) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn describe(server: &ServerSpec) -> Vec<String> {
    let names = |table: &BTreeMap<String, String>| table.keys().cloned().collect::<Vec<_>>().join(", ");
    let mut rows = vec![("name", if server.name == server.id { String::new() } else { server.name.clone() })];
    match &server.endpoint {
        Endpoint::Stdio { command, args, env, cwd } => rows.extend([
            ("command", command.clone()),
            ("args", if args.is_empty() { String::new() } else { format!("{}, not shown", args.len()) }),
            ("env", names(env)),
            ("cwd", cwd.as_ref().map(|folder| folder.display().to_string()).unwrap_or_default()),
        ]),
        Endpoint::Http { url, headers, oauth } => rows.extend([
            ("origin", url.origin().ascii_serialization()),
            ("headers", names(headers)),
            ("client", oauth.client_id.clone().or(oauth.client_metadata_url.clone()).unwrap_or_default()),
            ("scopes", oauth.scopes.join(" ")),
        ]),
    }
    rows.push(("file", server.file.clone().unwrap_or_default()));
    let marks = [(server.trusted, ", trusted"), (server.disabled, ", disabled")];
    let heading = server.id.clone() + &marks.map(|(holds, mark)| if holds { mark } else { "" }).concat();
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("  {key:8} {value}"));
    [heading].into_iter().chain(rows).chain([String::new()]).collect()
}
