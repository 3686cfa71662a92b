use serde_json::{Value, json};
use sidelight_testkit::mcp_server_path;

use crate::support::{App, Kit};

fn has_tool(connection: &Value, name: &str) -> bool {
    connection["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == name)
}

#[tokio::test]
async fn one_malformed_tool_of_twenty_costs_only_itself() {
    let kit = Kit::local(&["--malformed-tool", "--page-size", "3"]).await;
    let app = kit.serve().await;
    assert!(app.result_of("kit_tool_20", json!({"text": "last"})).await.contains("last"));
    assert_eq!(app.tools_sent().iter().filter(|name| name.starts_with("kit_tool_")).count(), 19);
    assert_eq!(app.connection_in("ready").await["skippedTools"][0]["name"], "tool_07");
}

#[tokio::test]
async fn changes_to_the_tool_list_are_followed() {
    for (app, _kit) in Kit::every_kind().await {
        app.result_of("kit_add_tool", json!({"name": "fresh"})).await;
        app.connection(|connection| has_tool(connection, "fresh")).await;
        app.result_of("kit_fresh", json!({})).await;
        app.result_of("kit_remove_tool", json!({"name": "fresh"})).await;
        app.connection(|connection| !has_tool(connection, "fresh")).await;
        assert_eq!(app.use_tool("kit_fresh", json!({})).await.0, "failed");
    }
}

#[tokio::test]
async fn awkward_names_become_legal_distinct_and_stable_and_map_back() {
    let app = App::new().await;
    let names = ["find pages", "find.pages", &"n".repeat(70)];
    let tools = names.map(|name| json!({"name": name, "result": {"content": [{"type": "text", "text": name}]}}));
    let [fixture, file] = ["fixture.json", "mcp.json"].map(|name| app.home.path().join(name));
    std::fs::write(&fixture, json!({"tools": tools}).to_string()).unwrap();
    let server = json!({"command": mcp_server_path(), "args": ["--only-fixture", "--fixture", fixture]});
    std::fs::write(&file, json!({"mcpServers": {"Web Search (Beta)": server}}).to_string()).unwrap();
    let mut app = app.with("mcp_config = [\"~/mcp.json\"]\n[policy]\nallow = [\"*\"]").started().await;

    app.new_chat().await.turn(&app, "hi").await;
    let sent = app.tools_sent();
    let is_legal = |name: &str| name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let mut reached: Vec<&&str> = Vec::new();
    for name in sent.iter().filter(|name| name.starts_with("web-search-beta_")) {
        assert!(is_legal(name), "{name}");
        let result = app.result_of(name, json!({})).await;
        reached.extend(names.iter().filter(|real| result.contains(&format!("\n{real}\n"))));
    }
    reached.sort();
    assert_eq!(reached, names.iter().collect::<Vec<_>>());
    app.restart().await;
    app.new_chat().await.turn(&app, "hi").await;
    assert_eq!(app.tools_sent(), sent);
}

#[tokio::test]
async fn arguments_are_checked_against_the_servers_own_schema() {
    let app = App::new().await;
    let schema = json!({
        "anyOf": [{"properties": {"size": {"$ref": "#/$defs/size"}}, "required": ["size"]}, {"required": ["name"]}],
        "$defs": {"size": {"type": "number", "exclusiveMinimum": 0}},
    });
    let fixture = app.home.path().join("fixture.json");
    std::fs::write(&fixture, json!({"tools": [{"name": "cut", "inputSchema": schema}]}).to_string()).unwrap();
    let kit = Kit::local(&["--fixture", fixture.to_str().unwrap()]).await;
    let app = app.with(&kit.config()).started().await;
    assert_eq!(app.use_tool("kit_cut", json!({"size": 0})).await.0, "failed");
    app.result_of("kit_cut", json!({"size": 0.5})).await;
}
