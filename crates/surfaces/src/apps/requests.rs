//! The requests of an app that its tab cannot answer. The stored view, not the request, says which source it belongs to.

use std::sync::Arc;

use serde_json::{Value, json};
use sidelight_gateway::{Gateway, Lookup, LookupError};
use sidelight_protocol::{
    AppOutcome, AppRef, AuditAction, CallState, JsonObject, Limits, Progress, ToolResult, json_depth,
};
use sidelight_store::{Audited, Store};
use sidelight_threads::{AppCaller, CallOutcome, LiveThread, ThreadError, clip};
use tokio::sync::watch;

pub struct AppRequest {
    pub view_id: String,
    pub method: String,
    pub params: JsonObject,
    pub progress: watch::Sender<Option<Progress>>,
}

pub struct AppRequests {
    store: Store,
    gateway: Arc<Gateway>,
    limits: Limits,
}

struct Failure(LookupError);

type Answer = Result<Value, Failure>;

impl AppRequests {
    pub fn new(store: Store, gateway: Arc<Gateway>, limits: Limits) -> Self {
        Self { store, gateway, limits }
    }

    /// Dropping the future cancels the request.
    pub async fn answer(&self, thread: &Arc<LiveThread>, request: AppRequest) -> AppOutcome {
        match self.dispatch(thread, request).await {
            Ok(Value::Object(result)) => AppOutcome::Result { result },
            Ok(_) => AppOutcome::Result { result: JsonObject::new() },
            Err(Failure(LookupError { code, message })) => AppOutcome::Error { code, message },
        }
    }

    async fn dispatch(&self, thread: &Arc<LiveThread>, request: AppRequest) -> Answer {
        let scope = thread.scope();
        let record = self.store.view_record(&scope.owner, thread.id(), &request.view_id).await?;
        let app = record.and_then(|record| record.view.app).ok_or(ThreadError::NotFound("app in this thread"))?;
        let levels = self.limits.json_depth;
        if request.params.values().any(|value| json_depth(value) >= levels) {
            return Err(invalid(format!("JSON can nest at most {levels} levels (limits.json_depth).")));
        }
        match request.method.as_str() {
            "ui/set-view-state" => return self.save_state(request).await,
            "ui/update-model-context" => return self.save_context(request).await,
            "ui/message" => return self.send(thread, &app, request.params).await,
            _ => {}
        }
        if !self.gateway.has_source(&scope, &app.source).await {
            return Err(not_run(format!("{} is no longer connected.", app.source_name)));
        }
        match (request.method.as_str(), Lookup::from_method(&request.method)) {
            ("tools/call", _) => call_tool(thread, app, request).await,
            ("tools/list", _) => Ok(json!({"tools": self.gateway.list_for_apps(&scope, &app.source).await})),
            (_, Some(what)) => {
                if let Some(why) = self.gateway.refusal_of_app(&scope, &app.source, what).await? {
                    return Err(not_run(why));
                }
                // An app must not speak for the host in `_meta`, or answer a server's questions for the person.
                let mut params = request.params;
                params.retain(|key, _| ["uri", "cursor", "name", "arguments"].contains(&key.as_str()));
                if matches!(what, Lookup::ReadResource | Lookup::GetPrompt) {
                    let (subject, surface) =
                        (format!("{} {}", app.source, what.method()), format!("app:{}", request.view_id));
                    let target =
                        ["uri", "name"].map(|key| params.get(key).and_then(Value::as_str).map(|text| clip(text, 8000)));
                    let entry = Audited::new(&scope.owner, AuditAction::Read, &subject, &surface);
                    let entry = entry.with(json!({"uri": target[0], "name": target[1]}));
                    self.store.audit(&Audited { thread_id: scope.thread_id.clone(), ..entry }).await?;
                }
                Ok(self.gateway.look_up(&scope, &app.source, what, params).await.map_err(Failure)?.into())
            }
            (method, None) => Err(Failure(LookupError::new(
                LookupError::UNSUPPORTED,
                format!("Unknown method: {}", clip(method, 100)),
            ))),
        }
    }

    async fn save_state(&self, AppRequest { view_id, params, .. }: AppRequest) -> Answer {
        let limit = self.limits.app_state_bytes;
        let state = params.get("state").filter(|state| state.is_object() || state.is_null());
        let state = state.ok_or_else(|| invalid("state must be an object, or null."))?;
        if state.to_string().len() > limit {
            return Err(invalid(format!("An app's state can have at most {limit} bytes (limits.app_state_bytes).")));
        }
        self.store.put_view_state(&view_id, state.as_object()).await?;
        Ok(json!({}))
    }

    async fn save_context(&self, AppRequest { view_id, mut params, .. }: AppRequest) -> Answer {
        params.retain(|key, value| {
            ["content", "structuredContent"].contains(&key.as_str()) && !value.is_null() && *value != json!([])
        });
        self.store.put_view_context(&view_id, Some(&params).filter(|context| !context.is_empty())).await?;
        Ok(json!({}))
    }

    /// `sent` is false if the person has not let this source send. The tab then makes a draft of `text`.
    async fn send(&self, thread: &Arc<LiveThread>, app: &AppRef, mut params: JsonObject) -> Answer {
        params.retain(|key, _| key == "content");
        let text = ToolResult::from_mcp(params).joined_text();
        if text.trim().is_empty() {
            return Err(invalid("content must hold text."));
        }
        let may_send = self.store.settings(&thread.scope().owner).await?.sending_sources.contains(&app.source);
        if may_send {
            thread.send(text.clone(), None).await?;
        }
        Ok(json!({"sent": may_send, "text": text}))
    }
}

async fn call_tool(thread: &Arc<LiveThread>, app: AppRef, mut request: AppRequest) -> Answer {
    let Some(Value::String(name)) = request.params.remove("name") else {
        return Err(invalid("name must be a string."));
    };
    let arguments = match request.params.remove("arguments") {
        None | Some(Value::Null) => JsonObject::new(),
        Some(Value::Object(arguments)) => arguments,
        Some(_) => return Err(invalid("arguments must be an object.")),
    };
    let tool = format!("{}.{name}", app.source);
    let caller = AppCaller { view_id: request.view_id, source: app.source };
    let CallOutcome { state, result } = thread.call_from_app(caller, &tool, arguments, request.progress).await?;
    match state {
        CallState::Done | CallState::Failed => Ok(json!(result)),
        CallState::Unknown => Err(Failure(LookupError::new(LookupError::FAILED, result.joined_text()))),
        _ => Err(not_run(result.joined_text())),
    }
}

fn not_run(message: impl Into<String>) -> Failure {
    Failure(LookupError::new(LookupError::NOT_RUN, message))
}

fn invalid(message: impl Into<String>) -> Failure {
    Failure(LookupError::new(LookupError::INVALID, message))
}

impl<E: Into<ThreadError>> From<E> for Failure {
    fn from(error: E) -> Self {
        match error.into() {
            error @ (ThreadError::NotFound(_) | ThreadError::Invalid(_) | ThreadError::OverLimit(_)) => {
                invalid(error.to_string())
            }
            error => Self(LookupError::new(LookupError::FAILED, error.to_string())),
        }
    }
}
