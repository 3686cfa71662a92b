//! Resources and prompts.

use serde_json::{Value, json};

use super::{
    catalogue::without,
    request::{Outcome, Request, error},
};

pub(super) fn answer(request: &Request) -> Outcome {
    let unless_only_fixture = |list: Value| if request.server.options.only_fixture { json!([]) } else { list };
    match request.method.as_str() {
        "resources/list" => {
            let resources = &request.server.catalogue.lock().resources;
            let listed = resources.iter().filter(|resource| resource["listed"] != false);
            let entries: Value = listed.map(|entry| without(entry, &["text", "blob", "file", "listed"])).collect();
            Ok(json!({"resources": entries}))
        }
        "resources/templates/list" => {
            let templates = json!([{"uriTemplate": "test://notes/{id}", "name": "notes"}]);
            Ok(json!({"resourceTemplates": unless_only_fixture(templates)}))
        }
        "resources/read" => Ok(json!({"contents": [read(request)?]})),
        "prompts/list" => Ok(json!({"prompts": unless_only_fixture(json!([
            {"name": "greet", "title": "Greet", "description": "Greets someone",
             "arguments": [{"name": "name", "description": "Whom to greet", "required": true}]},
            {"name": "review", "description": "Asks for a review"},
        ]))})),
        "prompts/get" => {
            let text = match (request.params["name"].as_str(), request.params["arguments"]["name"].as_str()) {
                (Some("greet"), Some(name)) => format!("Say hello to {name}."),
                (Some("review"), _) => "Review my notes.".to_owned(),
                _ => return Err(error(-32602, "Unknown prompt, or a missing argument")),
            };
            Ok(json!({"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}))
        }
        _ => Err(error(-32601, "Method not found")),
    }
}

fn read(request: &Request) -> Outcome {
    let uri = request.params["uri"].as_str().unwrap_or_default();
    if let Some(id) = uri.strip_prefix("test://notes/") {
        return Ok(json!({"uri": uri, "mimeType": "text/plain", "text": format!("Note {id}")}));
    }
    let missing = || error(if request.is_stateless() { -32602 } else { -32002 }, "Resource not found");
    let resources = &request.server.catalogue.lock().resources;
    let entry = resources.iter().find(|resource| resource["uri"] == uri).ok_or_else(missing)?;
    let mut content = without(entry, &["name", "title", "description", "file", "listed"]);
    if let (Some(file), Some(fixture)) = (entry["file"].as_str(), &request.server.options.fixture) {
        content["text"] = std::fs::read_to_string(fixture.with_file_name(file)).map_err(|_| missing())?.into();
    }
    Ok(content)
}
