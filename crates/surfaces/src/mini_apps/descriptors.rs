//! The tools that a mini app says it has. A bad one costs only itself.

use std::collections::HashSet;

use serde_json::{Value, json};
use sidelight_gateway::ToolDefinition;
use sidelight_threads::clip;

const MOST_TOOLS: usize = 64;
const MOST_READ: usize = 200;
const NAME_CHARS: usize = 128;
const DESCRIPTION_CHARS: usize = 4000;
const SCHEMA_CHARS: usize = 8192;

/// The good ones, with only the fields that count, and a sentence for each that is not.
pub(super) fn sift(offered: &[Value]) -> (Vec<Value>, Vec<String>) {
    let (mut kept, mut skipped, mut names) = (Vec::new(), Vec::new(), HashSet::new());
    for tool in offered.iter().take(MOST_READ) {
        let name = tool["name"].as_str().unwrap_or_default();
        let why = match read(tool) {
            _ if kept.len() == MOST_TOOLS => format!("an app can have at most {MOST_TOOLS} tools"),
            Ok(_) if !names.insert(name) => "another tool has its name".to_owned(),
            Ok(tool) => {
                kept.push(tool);
                continue;
            }
            Err(why) => why,
        };
        skipped.push(format!("The tool \"{}\" was skipped: {why}.", clip(name, NAME_CHARS)));
    }
    (kept, skipped)
}

fn read(tool: &Value) -> Result<Value, String> {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let name =
        tool["name"].as_str().filter(|name| (1..=NAME_CHARS).contains(&name.len()) && name.chars().all(is_legal));
    let name = name.ok_or(format!("a name has 1 to {NAME_CHARS} letters, digits, _, . and -"))?;
    let description = tool["description"].as_str().filter(|text| !text.trim().is_empty());
    let description = description.ok_or("it has no description")?;
    if tool["inputSchema"].to_string().chars().count() > SCHEMA_CHARS {
        return Err(format!("its inputSchema has more than {SCHEMA_CHARS} characters"));
    }
    let (annotations, mut titles) = (&tool["annotations"], [&tool["title"], &tool["annotations"]["title"]].into_iter());
    let plain = json!({
        "name": name,
        "title": titles.find_map(|title| Some(clip(title.as_str().filter(|title| !title.trim().is_empty())?, 200))),
        "description": clip(description, DESCRIPTION_CHARS),
        "inputSchema": tool["inputSchema"],
        "annotations": {"readOnlyHint": annotations["readOnlyHint"] == true && annotations["consequentialHint"] != true},
    });
    ToolDefinition::from_mcp(&plain)?.check_schema()?;
    Ok(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(name: &str) -> Value {
        json!({"name": name, "description": "Does it."})
    }

    #[test]
    fn a_bad_tool_costs_only_itself_and_says_why() {
        let schema = |schema: Value| json!({"name": "t", "description": "d", "inputSchema": schema});
        for (bad, why) in [
            (json!(7), "a name has"),
            (tool("two words"), "a name has"),
            (tool("a"), "another tool"),
            (json!({"name": "t"}), "no description"),
            (schema(json!({"required": true})), "not valid"),
            (schema(json!({"description": "x".repeat(SCHEMA_CHARS)})), "8192"),
        ] {
            let (kept, skipped) = sift(&[tool("a"), bad, tool("v2.dotted")]);
            assert!(kept.len() == 2 && skipped.len() == 1 && skipped[0].contains(why), "{skipped:?}");
        }
        let (kept, skipped) = sift(&(0..70).map(|number| tool(&format!("t{number}"))).collect::<Vec<_>>());
        assert_eq!((kept.len(), skipped.len()), (64, 6));
    }

    #[test]
    fn an_app_cannot_claim_what_only_a_server_can() {
        let mut claims = tool("t");
        claims["_meta"] = json!({"ui": {"resourceUri": "ui://x"}});
        claims["annotations"] = json!({"readOnlyHint": "true", "title": "Own title"});
        let read = ToolDefinition::from_mcp(&sift(&[claims]).0[0]).unwrap();
        assert!(read.app_uri.is_none() && !read.read_only && read.title == "Own title");
    }
}
