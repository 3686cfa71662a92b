use serde_json::{Value, json};

use super::{
    catalogue::{tool, without},
    request::{Halt, Outcome, Request, error},
    tasks,
};

pub(super) fn text(text: impl ToString) -> Value {
    json!({"content": [{"type": "text", "text": text.to_string()}]})
}

pub(super) fn form(message: &str, properties: Value, required: &[&str]) -> Value {
    let schema = json!({"type": "object", "properties": properties, "required": required});
    json!({"mode": "form", "message": message, "requestedSchema": schema})
}

pub(super) fn list(request: &Request) -> Value {
    let tools = &request.server.catalogue.lock().tools;
    let start = request.params["cursor"].as_str().and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
    let size = request.server.options.page_size.unwrap_or(tools.len());
    let page: Value =
        tools.iter().skip(start).take(size).map(|tool| without(tool, &["result", "error", "gate"])).collect();
    if start + size < tools.len() {
        json!({"tools": page, "nextCursor": (start + size).to_string()})
    } else {
        json!({"tools": page})
    }
}

pub(super) async fn call(request: &Request) -> Outcome {
    let (server, name) = (&request.server, request.params["name"].as_str().unwrap_or_default());
    let entry = server.catalogue.lock().tools.iter().find(|tool| tool["name"] == name).cloned();
    let entry = entry.ok_or_else(|| error(-32602, "Unknown tool"))?;
    server.hold_at(entry["gate"].as_str()).await;
    if let Some(result) = entry.get("result") {
        return Ok(result.clone());
    }
    if let Some(error) = entry.get("error") {
        return Err(Halt::Error(error.clone()));
    }
    let arguments = &request.params["arguments"];
    let argument = |key: &str| arguments[key].as_str().unwrap_or_default();
    match name {
        "echo" => Ok(text(argument("text"))),
        "about" => Ok(text(about(request))),
        "progress" => Ok(progress(request).await),
        "wait" => {
            server.hold_at(Some(argument("gate"))).await;
            Ok(text("Released"))
        }
        "release" => {
            server.gates.send_if_modified(|released| released.insert(argument("gate").to_owned()));
            Ok(text("Done"))
        }
        "add_tool" | "remove_tool" => {
            let added = (name == "add_tool").then(|| tool(argument("name"), "Was added", &["text"]));
            server.catalogue.lock().tools.retain(|tool| tool["name"] != argument("name"));
            server.catalogue.lock().tools.extend(added);
            server.announce_tools();
            Ok(text("Done"))
        }
        "form" => request.elicit(form("Tell us about yourself", every_field(), &["name"])).await.map(text),
        "confirm" => request.elicit(form("Go on?", json!({}), &[])).await.map(text),
        "visit_first" if !request.is_stateless() => demand_visit(request, argument("url")),
        "visit" | "visit_first" => request.elicit(visit(argument("url"))).await.map(text),
        "task" => tasks::start(request),
        "crash" => {
            eprintln!("crashing as asked");
            std::process::exit(3)
        }
        "forget_sessions" => {
            server.sessions.lock().clear();
            Ok(text("Done"))
        }
        "expire_tokens" | "revoke_tokens" => {
            let mut grants = server.grants.lock();
            grants.access_tokens.clear();
            grants.refresh_tokens.retain(|_| name == "expire_tokens");
            Ok(text("Done"))
        }
        _ => {
            let mut result = text(arguments);
            result["structuredContent"] = arguments.as_object().cloned().unwrap_or_default().into();
            Ok(result)
        }
    }
}

fn about(request: &Request) -> Value {
    json!({
        "pid": std::process::id(),
        "args": std::env::args().skip(1).collect::<Value>(),
        "cwd": std::env::current_dir().ok(),
        "env": std::env::vars().collect::<Value>(),
        "capabilities": request.capabilities(),
        "headers": request.origin.headers,
    })
}

async fn progress(request: &Request) -> Value {
    let report = |step: u8| {
        if let Some(token) = request.params["_meta"].get("progressToken") {
            let params =
                json!({"progressToken": token, "progress": step, "total": 3, "message": format!("Step {step}")});
            request.notify("notifications/progress", params);
        }
    };
    report(1);
    report(2);
    request.server.hold_at(request.params["arguments"]["gate"].as_str()).await;
    report(3);
    text("Done")
}

fn visit(url: &str) -> Value {
    json!({"mode": "url", "message": "Open this page to go on", "url": url})
}

fn demand_visit(request: &Request, url: &str) -> Outcome {
    if !request.server.demanded_visits.lock().insert(url.to_owned()) {
        return Ok(text("Visited"));
    }
    let mut elicitation = visit(url);
    elicitation["elicitationId"] = request.server.new_id().into();
    Err(Halt::Error(json!({"code": -32042, "message": "A visit is required", "data": {"elicitations": [elicitation]}})))
}

fn every_field() -> Value {
    let titled = json!([{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]);
    json!({
        "name": {"type": "string", "title": "Name", "description": "What to call you", "minLength": 2, "maxLength": 20},
        "email": {"type": "string", "title": "Email", "format": "email"},
        "site": {"type": "string", "title": "Site", "format": "uri"},
        "day": {"type": "string", "title": "Day", "format": "date"},
        "moment": {"type": "string", "title": "Moment", "format": "date-time"},
        "age": {"type": "integer", "title": "Age", "minimum": 0, "maximum": 150, "default": 30},
        "score": {"type": "number", "title": "Score"},
        "subscribe": {"type": "boolean", "title": "Subscribe", "default": true},
        "size": {"type": "string", "title": "Size", "enum": ["small", "large"], "default": "small"},
        "colour": {"type": "string", "title": "Colour", "oneOf": titled},
        "plan": {"type": "string", "title": "Plan", "enum": ["f", "p"], "enumNames": ["Free", "Paid"]},
        "toppings": {"type": "array", "title": "Toppings", "maxItems": 2, "items": {"type": "string", "enum": ["ham", "egg", "kale"]}},
        "shades": {"type": "array", "title": "Shades", "items": {"anyOf": titled}},
    })
}
