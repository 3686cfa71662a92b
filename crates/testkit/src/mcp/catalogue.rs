//! The tools and resources that the server lists, in the form of a fixture.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Options;

pub(super) const PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Catalogue {
    pub tools: Vec<Value>,
    pub resources: Vec<Value>,
}

impl Catalogue {
    pub fn new(options: &Options) -> Self {
        let mut catalogue = options.fixture.as_ref().map_or_else(Self::default, |path| {
            serde_json::from_slice(&std::fs::read(path).expect("the fixture can be read")).expect("a fixture")
        });
        for tool in catalogue.tools.iter_mut().filter_map(Value::as_object_mut) {
            tool.entry("inputSchema").or_insert(json!({"type": "object"}));
        }
        for resource in catalogue.resources.iter_mut().filter(|resource| resource.get("name").is_none()) {
            resource["name"] = resource["uri"].clone();
        }
        if !options.only_fixture {
            catalogue.tools.extend(if options.malformed_tool { twenty_tools() } else { own_tools(options) });
            catalogue.resources.extend([
                json!({"uri": "test://note", "name": "note", "mimeType": "text/plain", "text": "A note"}),
                json!({"uri": "test://pixel", "name": "pixel", "mimeType": "image/png", "blob": PIXEL}),
            ]);
        }
        catalogue
    }
}

pub(super) fn without(entry: &Value, keys: &[&str]) -> Value {
    let fields = entry.as_object().into_iter().flatten();
    fields.filter(|(key, _)| !keys.contains(&key.as_str())).map(|(key, value)| (key, value.clone())).collect()
}

pub(super) fn tool(name: &str, description: &str, texts: &[&str]) -> Value {
    let properties: Value = texts.iter().map(|name| (*name, json!({"type": "string"}))).collect();
    json!({"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}})
}

fn twenty_tools() -> Vec<Value> {
    let mut tools: Vec<Value> =
        (1..=20).map(|number| tool(&format!("tool_{number:02}"), "Echoes", &["text"])).collect();
    tools[6]["inputSchema"] = "not a schema".into();
    tools
}

fn own_tools(options: &Options) -> Vec<Value> {
    let mut echo = tool("echo", "Returns its text", &["text"]);
    echo["annotations"] = json!({"readOnlyHint": true});
    let mut task = tool("task", "Runs as a task", &["gate"]);
    for flag in ["ask", "fail"] {
        task["inputSchema"]["properties"][flag] = json!({"type": "boolean"});
    }
    if !options.is_stateless() {
        task["execution"] = json!({"taskSupport": "required"});
    }
    let canned = |name, description, key: &str, answer| {
        let mut tool = tool(name, description, &[]);
        tool[key] = answer;
        tool
    };
    let text = |text| json!([{"type": "text", "text": text}]);
    let weather = json!({"content": text("Sunny"), "structuredContent": {"celsius": 21}, "_meta": {"station": "roof"}});
    let image = json!({"content": [{"type": "image", "mimeType": "image/png", "data": PIXEL}]});
    let link = json!({"content": [
        {"type": "resource_link", "uri": "test://note", "name": "note", "mimeType": "text/plain"},
        {"type": "resource", "resource": {"uri": "test://notes/1", "mimeType": "text/plain", "text": "Note 1"}},
    ]});
    vec![
        echo,
        task,
        canned("weather", "Tells the weather", "result", weather),
        canned("image", "Returns a picture", "result", image),
        canned("link", "Returns resources", "result", link),
        canned("fail", "Fails", "result", json!({"content": text("It went wrong"), "isError": true})),
        canned("refuse", "Is refused", "error", json!({"code": -32603, "message": "It was refused"})),
        tool("about", "Describes this process", &[]),
        tool("progress", "Reports progress", &["gate"]),
        tool("wait", "Waits at a gate", &["gate"]),
        tool("release", "Releases a gate", &["gate"]),
        tool("add_tool", "Adds a tool", &["name"]),
        tool("remove_tool", "Removes a tool", &["name"]),
        tool("form", "Asks for every kind of field", &[]),
        tool("confirm", "Asks with no fields", &[]),
        tool("visit", "Asks for a visit to a page", &["url"]),
        tool("visit_first", "Demands a visit to a page", &["url"]),
        tool("crash", "Ends the server", &[]),
        tool("forget_sessions", "Forgets every session", &[]),
        tool("expire_tokens", "Ends every access token", &[]),
        tool("revoke_tokens", "Ends every token", &[]),
    ]
}
