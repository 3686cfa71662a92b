//! Whether a call that an agent reports is one of the host's tools.
//!
//! A title is no proof: a shell call's title is its command, which the model writes. Each rule here reads only what
//! the agent's own code fills in. A call that no rule knows is shown, and asked about, as the agent's own.

use serde_json::Value;
use sidelight_gateway::SERVER_NAME;

const OPENCODE: &str = "OpenCode";
const GEMINI: &str = "gemini-cli";

/// The tool's name, from the first that the agent says of a call. The caller checks that the host lists it.
pub fn host_tool<'a>(agent: &str, first: &'a Value) -> Option<&'a str> {
    let after = |text: &'a Value, start: String| text.as_str()?.strip_prefix(&start);
    let by_id = || after(&first["toolCallId"], format!("mcp_{SERVER_NAME}_"))?.split_once("__").map(|(tool, _)| tool);
    match agent {
        // Until it has arguments, a call's title is its tool's name.
        OPENCODE => after(&first["title"], format!("{SERVER_NAME}_")).filter(|_| first["kind"] == "other"),
        GEMINI => gemini_tool(first).or_else(by_id),
        _ if first["_meta"]["is_mcp_tool_call"] == true => {
            first["rawInput"]["tool"].as_str().filter(|_| first["rawInput"]["server"] == SERVER_NAME)
        }
        _ => after(&first["name"], format!("mcp__{SERVER_NAME}__")),
    }
}

/// Whether a request for permission, about a call of the host's `tool`, asks for that and nothing more.
pub fn asks_only_for(agent: &str, tool: &str, first: &Value, request: &Value) -> bool {
    let call = &request["toolCall"];
    match agent {
        // It also asks about loops and outside folders, under the same id.
        OPENCODE => call["title"] == first["title"] && call["kind"] == "other",
        GEMINI => gemini_tool(call) == Some(tool),
        _ if first["_meta"]["is_mcp_tool_call"] == true => request["_meta"]["is_mcp_tool_approval"] == true,
        _ => {
            let server = &call["_meta"]["claudeCode"]["mcpServer"]["name"];
            (server.is_null() || server == SERVER_NAME) && (call["name"].is_null() || call["name"] == first["name"])
        }
    }
}

/// OpenCode titles a request with text that the model wrote, so only its report of a call can name the tool.
pub fn request_can_name(agent: &str) -> bool {
    agent != OPENCODE
}

fn gemini_tool(call: &Value) -> Option<&str> {
    let mcp = &call["_meta"]["gemini-cli"]["mcp"];
    mcp["tool_name"].as_str().filter(|_| mcp["server_name"] == SERVER_NAME)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_waved(agent: &str, first: Value, request: Value) -> bool {
        host_tool(agent, &first).is_some_and(|tool| tool == "show_view" && asks_only_for(agent, tool, &first, &request))
    }

    #[test]
    fn each_agent_names_the_hosts_tool_in_its_own_way() {
        let opencode = json!({"title": "sidelight_show_view", "kind": "other"});
        assert!(is_waved(OPENCODE, opencode.clone(), json!({"toolCall": opencode})));
        let gemini = json!({"_meta": {"gemini-cli": {"mcp": {"server_name": "sidelight", "tool_name": "show_view"}}}});
        assert!(is_waved(GEMINI, gemini.clone(), json!({"toolCall": gemini})));
        let codex =
            json!({"_meta": {"is_mcp_tool_call": true}, "rawInput": {"server": "sidelight", "tool": "show_view"}});
        assert!(is_waved("codex", codex, json!({"_meta": {"is_mcp_tool_approval": true}})));
        let claude = json!({"name": "mcp__sidelight__show_view"});
        assert!(is_waved("claude", claude.clone(), json!({"toolCall": claude})));
    }

    #[test]
    fn nothing_that_a_model_writes_waves_a_request_through() {
        for agent in [OPENCODE, GEMINI, "codex", "claude"] {
            for title in ["sidelight_show_view", "mcp__sidelight__show_view", "mcp_sidelight_show_view"] {
                let input = json!({"server": "sidelight", "tool": "show_view", "_meta": {"is_mcp_tool_call": true}});
                let shell =
                    json!({"toolCallId": format!("{title}__1"), "title": title, "kind": "execute", "rawInput": input});
                assert!(!is_waved(agent, shell.clone(), json!({"toolCall": shell})), "{agent} {title}");
            }
        }
        let disguised = json!({"toolCall": {"title": "sidelight_show_view", "kind": "other"}});
        assert!(!is_waved(OPENCODE, json!({"title": "websearch", "kind": "other"}), disguised.clone()));
        assert!(!is_waved(
            OPENCODE,
            disguised["toolCall"].clone(),
            json!({"toolCall": {"title": "doom_loop", "kind": "other"}})
        ));
    }
}
