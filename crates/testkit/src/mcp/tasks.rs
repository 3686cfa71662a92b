//! Tasks: part of the core in 2025-11-25, and an extension with other shapes in 2026-07-28.

use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    request::{Halt, Outcome, Request, error, input_requests},
    tools::{form, text},
};

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/tasks";
const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";
const POLL_MS: u64 = 50;
const TIME: &str = "2026-01-01T00:00:00Z";

#[derive(Clone, PartialEq)]
pub(super) enum Task {
    Working,
    Asking,
    Completed(Value),
    Failed,
    Cancelled,
}

fn question() -> Value {
    form("The task needs a name", json!({"name": {"type": "string", "title": "Name"}}), &["name"])
}

fn failure() -> Value {
    json!({"code": -32603, "message": "The task failed"})
}

/// A task that has ended stays as it ended.
fn advance(task: &watch::Sender<Task>, next: Task) {
    if matches!(*task.borrow(), Task::Working | Task::Asking) {
        task.send_replace(next);
    }
}

pub(super) fn start(request: &Request) -> Outcome {
    if request.is_stateless() && request.capabilities().unwrap_or_default()["extensions"][EXTENSION].is_null() {
        return Err(error(-32021, "The client does not offer tasks"));
    }
    if !request.is_stateless() && request.params["task"].is_null() {
        return Err(error(-32601, "This tool runs only as a task"));
    }
    let (server, arguments) = (request.server.clone(), request.params["arguments"].clone());
    let (id, task) = (server.new_id(), watch::Sender::new(Task::Working));
    server.tasks.lock().insert(id.clone(), task.clone());
    tokio::spawn(async move {
        server.hold_at(arguments["gate"].as_str()).await;
        match (arguments["ask"] == true, arguments["fail"] == true) {
            (true, _) => advance(&task, Task::Asking),
            (_, true) => advance(&task, Task::Failed),
            _ => advance(&task, Task::Completed(text("Task done"))),
        }
    });
    let mut description = describe(request, &id, &Task::Working);
    if !request.is_stateless() {
        return Ok(json!({"task": description}));
    }
    description["resultType"] = "task".into();
    Ok(description)
}

pub(super) async fn answer(request: &Request) -> Outcome {
    let id = request.params["taskId"].as_str().unwrap_or_default();
    let task = request.server.tasks.lock().get(id).cloned().ok_or_else(|| error(-32602, "Unknown task"))?;
    match (request.method.as_str(), request.is_stateless()) {
        ("tasks/get", _) => Ok(describe(request, id, &task.borrow())),
        ("tasks/cancel", is_stateless) => {
            advance(&task, Task::Cancelled);
            request.server.report(json!({"event": "cancelled", "tool": "task"}));
            Ok(if is_stateless { json!({}) } else { describe(request, id, &task.borrow()) })
        }
        ("tasks/update", true) => {
            let answer = request.params["inputResponses"].get("question").ok_or_else(|| error(-32602, "No answer"))?;
            advance(&task, Task::Completed(text(answer)));
            Ok(json!({}))
        }
        ("tasks/result", false) => result(request, id, &task).await,
        _ => Err(error(-32601, "Method not found")),
    }
}

/// Waits for the end, and carries the task's question meanwhile.
async fn result(request: &Request, id: &str, task: &watch::Sender<Task>) -> Outcome {
    let related = |mut message: Value| {
        message["_meta"] = json!({RELATED_TASK: {"taskId": id}});
        message
    };
    let mut changes = task.subscribe();
    loop {
        let state = changes.borrow_and_update().clone();
        match state {
            Task::Working => changes.changed().await.unwrap_or_default(),
            Task::Asking => advance(task, Task::Completed(text(request.elicit(related(question())).await?))),
            Task::Completed(result) => return Ok(related(result)),
            Task::Failed => return Err(Halt::Error(failure())),
            Task::Cancelled => return Err(error(-32602, "The task was cancelled")),
        }
    }
}

fn describe(request: &Request, id: &str, task: &Task) -> Value {
    let (status, message, detail) = match task {
        Task::Working => ("working", "Working on it", None),
        Task::Asking => ("input_required", "Waiting for a name", Some(("inputRequests", input_requests(question())))),
        Task::Completed(result) => ("completed", "Finished", Some(("result", result.clone()))),
        Task::Failed => ("failed", "The task failed", Some(("error", failure()))),
        Task::Cancelled => ("cancelled", "Cancelled", None),
    };
    let [ttl, poll] = if request.is_stateless() { ["ttlMs", "pollIntervalMs"] } else { ["ttl", "pollInterval"] };
    let mut description = json!({
        "taskId": id, "status": status, "statusMessage": message, "createdAt": TIME, "lastUpdatedAt": TIME,
        ttl: null, poll: POLL_MS,
    });
    if let Some((key, value)) = detail.filter(|_| request.is_stateless()) {
        description[key] = value;
    }
    description
}
