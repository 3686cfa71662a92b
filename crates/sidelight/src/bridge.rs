//! `/mcp` on standard input and output, for an agent that takes MCP servers no other way.

use std::process::ExitCode;

use anyhow::Context;
use serde_json::{Value, json};
use sidelight_agents::{BRIDGE_TOKEN, BRIDGE_URL};
use tokio::{
    io::{AsyncBufReadExt, BufReader, stdin},
    task::JoinSet,
};

use crate::Environment;

pub(crate) async fn run(environment: &Environment) -> anyhow::Result<ExitCode> {
    let variable = |name| environment.get(name).with_context(|| format!("{name} is not set"));
    let (url, token) = (variable(BRIDGE_URL)?, variable(BRIDGE_TOKEN)?);
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let (mut lines, mut open) = (BufReader::new(stdin()).lines(), JoinSet::new());
    while let Some(line) = lines.next_line().await? {
        let Ok(message) = serde_json::from_str::<Value>(&line) else { continue };
        let mut request = http.post(url).bearer_auth(token).header("accept", "application/json, text/event-stream");
        // The stateless era repeats these in headers.
        let params = &message["params"];
        if let Some(version) = params["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str() {
            let headers = [("mcp-method", &message["method"]), ("mcp-name", &params["name"])];
            let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
            request =
                headers.fold(request.header("mcp-protocol-version", version), |it, (name, text)| it.header(name, text));
        }
        while open.try_join_next().is_some() {}
        open.spawn(async move {
            let answer = async { request.json(&message).send().await?.json::<Value>().await }.await;
            let lost = json!({"code": -32603, "message": "Sidelight did not take the request."});
            match answer {
                _ if message["id"].is_null() => {}
                Ok(answer) if answer["id"] == message["id"] => println!("{answer}"),
                _ => println!("{}", json!({"jsonrpc": "2.0", "id": message["id"], "error": lost})),
            }
        });
    }
    Ok(ExitCode::SUCCESS)
}
