//! What a server sends unasked, and which call it is meant for.

use std::{collections::HashSet, sync::Arc};

use parking_lot::Mutex;
use rmcp::{
    ErrorData, RoleClient, Service,
    model::{
        ClientConfig, ClientResult, CustomResult, ErrorCode, Implementation, ProgressToken, ProtocolVersion, RequestId,
        ServerNotification, ServerRequest, TASKS_EXTENSION_ID,
    },
    service::{InboundStreamOrigin, NotificationContext, RequestContext},
};
use serde_json::{Value, json};
use sidelight_protocol::{Progress, SourceChange};
use sidelight_threads::{Call, Caller};
use tokio::sync::{Notify, OwnedRwLockReadGuard, RwLock, mpsc, watch};
use tokio_util::sync::CancellationToken;

use super::verbatim::QUESTION;
use crate::failure::Failure;

const QUEUED_QUESTIONS: usize = 8;

#[derive(Default)]
pub(crate) struct Inbox {
    /// Held from sending a request until its seat knows its id, so that no reply can come in between.
    pub(super) sending: tokio::sync::Mutex<()>,
    /// Oldest first.
    callers: Mutex<Vec<Arc<Listener>>>,
    changes: Mutex<Vec<SourceChange>>,
    changed: Notify,
    fault: Mutex<Option<Failure>>,
    pub closed: CancellationToken,
}

/// A call's place in the inbox, for as long as it runs.
pub(crate) struct Seat {
    inbox: Arc<Inbox>,
    listener: Arc<Listener>,
}

struct Listener {
    thread_id: String,
    is_from_app: bool,
    claims: Mutex<Claims>,
    progress: watch::Sender<Option<Progress>>,
    questions: mpsc::Sender<Question>,
    /// Each question that it shows holds a clone.
    showing: Arc<()>,
}

#[derive(Default)]
struct Claims {
    requests: Vec<(RequestId, ProgressToken)>,
    task: Option<String>,
}

/// A server's question, as one of the calls that it may belong to gets it.
pub(crate) struct Question {
    pub params: Arc<Value>,
    /// It closes once the question is answered or withdrawn.
    pub answers: mpsc::Sender<Result<Value, ErrorData>>,
    stage: Arc<RwLock<()>>,
    showing: Option<(OwnedRwLockReadGuard<()>, Arc<()>)>,
}

impl Question {
    /// Runs `show` at once, or if other calls show the question, once they have all ended.
    pub async fn on_its_turn<T>(&self, show: impl Future<Output = T>) -> T {
        let _stage = if self.showing.is_some() { None } else { Some(self.stage.write().await) };
        show.await
    }
}

impl Inbox {
    pub fn seat(self: &Arc<Self>, call: &Call) -> (Seat, watch::Receiver<Option<Progress>>, mpsc::Receiver<Question>) {
        let (progress, reports) = watch::channel(None);
        let (questions, asked) = mpsc::channel(QUEUED_QUESTIONS);
        let listener = Arc::new(Listener {
            thread_id: call.thread_id().to_owned(),
            is_from_app: matches!(call.caller(), Caller::App(_)),
            claims: Mutex::default(),
            showing: Arc::default(),
            progress,
            questions,
        });
        self.callers.lock().push(listener.clone());
        (Seat { inbox: self.clone(), listener }, reports, asked)
    }

    pub fn has_calls(&self) -> bool {
        !self.callers.lock().is_empty()
    }

    pub fn close(&self, fault: Option<Failure>) {
        if !self.closed.is_cancelled() {
            *self.fault.lock() = fault;
            self.closed.cancel();
        }
    }

    /// Why Sidelight closed the link, if it did.
    pub fn fault(&self) -> Option<Failure> {
        self.fault.lock().clone()
    }

    pub fn note_change(&self, change: SourceChange) {
        let mut changes = self.changes.lock();
        if !changes.contains(&change) {
            changes.push(change);
        }
        self.changed.notify_one();
    }

    /// The lists that have changed since the last time.
    pub async fn changes(&self) -> Vec<SourceChange> {
        self.changed.notified().await;
        std::mem::take(&mut self.changes.lock())
    }

    pub async fn hear(&self, notification: ServerNotification) {
        match notification {
            ServerNotification::ToolListChangedNotification(_) => self.note_change(SourceChange::Tools),
            ServerNotification::ResourceListChangedNotification(_) => self.note_change(SourceChange::Resources),
            ServerNotification::PromptListChangedNotification(_) => self.note_change(SourceChange::Prompts),
            ServerNotification::ProgressNotification(notification) => {
                let report = notification.params;
                let is_meant =
                    |claims: &Claims| claims.requests.iter().any(|(_, token)| *token == report.progress_token);
                for listener in self.listeners(is_meant).await {
                    let progress =
                        Progress { progress: report.progress, total: report.total, message: report.message.clone() };
                    // Each notification is handled in a task of its own, so they can overtake one another.
                    listener.progress.send_modify(|last| {
                        if last.as_ref().is_none_or(|last| last.progress <= progress.progress) {
                            *last = Some(progress);
                        }
                    });
                }
            }
            _ => {}
        }
    }

    async fn listeners(&self, is_meant: impl Fn(&Claims) -> bool) -> Vec<Arc<Listener>> {
        let _sent = self.sending.lock().await;
        self.callers.lock().iter().filter(|listener| is_meant(&listener.claims.lock())).cloned().collect()
    }

    /// Over stdio, the older revisions do not say which call a question belongs to. So every call that it may belong
    /// to pauses for it, and one in each of their threads shows it.
    async fn ask(&self, params: Value, context: RequestContext<RoleClient>) -> Result<Value, ErrorData> {
        let meta = json!(context.meta);
        let task = meta["io.modelcontextprotocol/related-task"]["taskId"].as_str();
        let is_meant = |claims: &Claims| match (task, context.extensions.get()) {
            (Some(task), _) if claims.task.is_some() => claims.task.as_deref() == Some(task),
            (_, Some(InboundStreamOrigin::OutboundRequest(id))) => claims.requests.iter().any(|(own, _)| own == id),
            _ => true,
        };
        let mut listeners = self.listeners(is_meant).await;
        listeners.sort_by_key(|listener| listener.is_from_app);
        let is_free = |listener: &Listener| Arc::strong_count(&listener.showing) == 1;
        let any_is_free = listeners.iter().any(|listener| is_free(listener));

        let (params, stage, mut threads) = (Arc::new(params), Arc::new(RwLock::new(())), HashSet::new());
        let (answers, mut answered) = mpsc::channel(1);
        let question_for = |listener: &Arc<Listener>| {
            let shows = (is_free(listener) || !any_is_free) && threads.insert(listener.thread_id.clone());
            let place = stage.clone().try_read_owned().ok().filter(|_| shows);
            let showing = place.map(|place| (place, listener.showing.clone()));
            Question { params: params.clone(), answers: answers.clone(), stage: stage.clone(), showing }
        };
        let questions: Vec<Question> = listeners.iter().map(question_for).collect();
        for (listener, question) in listeners.into_iter().zip(questions) {
            drop(listener.questions.try_send(question));
        }
        drop(answers);
        let answer = context.ct.run_until_cancelled(answered.recv()).await.flatten();
        answer.unwrap_or(Ok(json!({"action": "cancel"})))
    }
}

impl Seat {
    pub(super) fn claim_request(&self, id: RequestId, token: ProgressToken) {
        self.listener.claims.lock().requests.push((id, token));
        self.listener.progress.send_replace(None);
    }

    pub fn claim_task(&self, id: &str) {
        self.listener.claims.lock().task = Some(id.to_owned());
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.inbox.callers.lock().retain(|listener| !Arc::ptr_eq(listener, &self.listener));
    }
}

/// Sidelight, as rmcp sees it.
pub(super) struct Client(pub Arc<Inbox>);

impl Service<RoleClient> for Client {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        match request {
            ServerRequest::PingRequest(_) => Ok(ClientResult::empty(())),
            ServerRequest::CustomRequest(request) if request.method == QUESTION => {
                let answer = self.0.ask(request.params.unwrap_or_default(), context).await?;
                Ok(ClientResult::CustomResult(CustomResult(answer)))
            }
            _ => Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Sidelight does not offer this method.", None)),
        }
    }

    async fn handle_notification(
        &self,
        notification: ServerNotification,
        _context: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        self.0.hear(notification).await;
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        let capabilities = json!({
            "elicitation": {"form": {}, "url": {}},
            "extensions": {
                "io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]},
                TASKS_EXTENSION_ID: {},
            },
        });
        let capabilities = serde_json::from_value(capabilities).expect("these are capabilities");
        let mut info = ClientConfig::new(capabilities, Implementation::new("sidelight", env!("CARGO_PKG_VERSION")));
        info.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        info
    }
}
