//! The test MCP server, as the official SDK's client sees it.

use std::process::Stdio;

use rmcp::{
    ClientHandler, ClientLifecycleMode, ClientServiceExt, ErrorData, RoleClient,
    model::{ElicitRequestParams, ElicitResult, InitializeRequestParams, ProtocolVersion},
    service::{RequestContext, RunningService},
    transport::StreamableHttpClientTransport,
};
use serde_json::{Value, from_value, json, to_value};
use sidelight_testkit::mcp::Control;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

struct Person;

impl ClientHandler for Person {
    fn get_info(&self) -> InitializeRequestParams {
        let mut info = InitializeRequestParams::default();
        info.capabilities = from_value(json!({"elicitation": {"form": {}, "url": {}}})).expect("capabilities");
        info
    }

    async fn create_elicitation(
        &self,
        _: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        Ok(from_value(json!({"action": "decline"})).expect("an answer"))
    }
}

async fn connect(flags: &[&str]) -> (Child, RunningService<RoleClient, Person>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-mcp-server"));
    command.args(flags).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut server = command.spawn().expect("the server starts");
    let output = server.stdout.take().expect("it is piped");
    let either_era =
        ClientLifecycleMode::Auto { preferred_versions: vec![ProtocolVersion::V_2026_07_28], legacy_version: None };
    let client = if flags.contains(&"--http") {
        let url = BufReader::new(output).lines().next_line().await.ok().flatten().expect("it prints its URL");
        Person.serve_with_lifecycle(StreamableHttpClientTransport::from_uri(url), either_era).await
    } else {
        Person.serve_with_lifecycle((output, server.stdin.take().expect("it is piped")), either_era).await
    };
    (server, client.expect("the client connects"))
}

#[tokio::test]
async fn it_speaks_each_era_over_each_transport() {
    for revision in ["2025-06-18", "2025-11-25", "2026-07-28"] {
        for transport in [&[][..], &["--http"]] {
            let control = Control::start().await;
            let flags = ["--revision", revision, "--page-size", "7", "--control", control.address()];
            let (_server, client) = connect(&[&flags, transport].concat()).await;
            assert_eq!(client.peer_info().unwrap().protocol_version.as_str(), revision);
            assert_eq!(client.list_all_tools().await.unwrap().len(), 21);
            assert_eq!(client.list_all_resources().await.unwrap().len(), 2);
            assert_eq!(client.list_all_prompts().await.unwrap().len(), 2);

            let call = async |name: &str, arguments: Value| {
                let result = client.call_tool(from_value(json!({"name": name, "arguments": arguments})).unwrap()).await;
                to_value(result.unwrap()).unwrap()["content"][0]["text"].take()
            };
            for tool in ["form", "confirm", "visit"] {
                assert_eq!(call(tool, json!({"url": "https://example.com"})).await, r#"{"action":"decline"}"#);
            }
            let release = async {
                control.wait_for("waiting", 1).await;
                control.release("g");
            };
            assert_eq!(tokio::join!(call("wait", json!({"gate": "g"})), release).0, "Released");
        }
    }
}
