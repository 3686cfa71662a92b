//! One tab's WebSocket: its threads' events, changes to the thread list, and the relay's requests.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::ws::{Message, WebSocket},
    response::Response,
};
use futures::{
    SinkExt, StreamExt,
    stream::{AbortHandle, BoxStream, SelectAll, abortable},
};
use serde_json::Value;
use sidelight_protocol::{
    Ask, ClientFrame, DIALOGS_CAPABILITY, Problem, SOCKET_VERSION, SURFACES_CAPABILITY, Seq, ServerFrame, TabReply,
    TokenScope,
};
use sidelight_store::{StoredEvent, new_id};
use sidelight_threads::{Delivery, ListChange, Tab, ThreadError};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, interval_at, timeout},
};
use tokio_util::sync::DropGuard;

use super::{
    App, AppState,
    error::{ApiError, Result},
    events::HEARTBEAT,
    monitor::Counted,
    socket_apps::{Incoming, OpenRequests, Unread},
    socket_dialogs::without_dialogs,
    voice::converse,
    websocket::{Upgrade, accept, read_frame, too_large},
};
use crate::{
    VERSION,
    auth::Person,
    homes::{Share, Visit},
};

/// A client that takes longer than this to accept a frame, or to say hello, is dropped and resumes.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_SUBSCRIPTIONS: usize = 64;

/// The connection is over.
struct Closed;

type Open<T> = std::result::Result<T, Closed>;

/// A run of one thread's events, or `None` once that thread has closed.
type Run = (Arc<str>, Option<Vec<StoredEvent>>);

struct Connection {
    app: Arc<App>,
    person: Person,
    visit: Visit,
    socket: WebSocket,
    /// Absent if the client shows no surfaces.
    tab: Option<Tab>,
    draws_dialogs: bool,
    subscriptions: HashMap<String, AbortHandle>,
    runs: SelectAll<BoxStream<'static, Run>>,
    awaited: HashMap<String, oneshot::Sender<TabReply>>,
    app_requests: OpenRequests,
    looking: Option<Share>,
    conversation: Option<DropGuard>,
    /// For tasks that have something to tell the client.
    outbox: mpsc::Sender<ServerFrame>,
}

/// Open a WebSocket that carries `ClientFrame`s and `ServerFrame`s
#[utoipa::path(get, path = "/api/socket", operation_id = "openSocket",
    responses((status = SWITCHING_PROTOCOLS, description = "Send `hello` first")))]
pub(super) async fn upgrade(
    app: AppState,
    Extension(person): Extension<Person>,
    Extension(visit): Extension<Visit>,
    upgrade: Upgrade,
) -> Result<Response> {
    Ok(accept(&app.limits, upgrade)?.on_upgrade(|socket| async move {
        let (subscriptions, runs, awaited) = Default::default();
        let (outbox, outgoing) = mpsc::channel(8);
        let app_requests = OpenRequests::new(outbox.clone());
        let mut connection = Connection {
            app: app.0,
            person,
            visit,
            socket,
            tab: None,
            draws_dialogs: false,
            subscriptions,
            runs,
            awaited,
            app_requests,
            looking: None,
            conversation: None,
            outbox,
        };
        let Err(Closed) = connection.serve(outgoing).await;
        // The peer may be gone already.
        let _ = timeout(Duration::from_secs(1), connection.socket.close()).await;
    }))
}

fn frame_of(change: &ListChange) -> Option<ServerFrame> {
    Some(match change {
        ListChange::Changed(thread) => ServerFrame::ThreadChanged { thread: thread.clone() },
        ListChange::Deleted(id) => ServerFrame::ThreadDeleted { thread_id: id.clone() },
        ListChange::Switched(id) => ServerFrame::SwitchesChanged { thread_id: id.clone() },
        ListChange::AgentChanged(id) => ServerFrame::AgentChanged { thread_id: id.clone() },
        ListChange::AskOpened(_) | ListChange::AskClosed => ServerFrame::InboxChanged,
        ListChange::LongTurnEnded(..) => return None,
    })
}

impl Connection {
    async fn serve(&mut self, mut outgoing: mpsc::Receiver<ServerFrame>) -> Open<std::convert::Infallible> {
        let (app, visit, _counted) = (self.app.clone(), self.visit.clone(), Counted::new("socket"));
        let (mut list_changes, mut refresh) = (app.threads.list_changes(&visit.person), app.refresh.subscribe());
        let (mut source_changes, mut own_refresh) =
            (app.source_changes.subscribe(&visit.person), visit.refresh.subscribe());
        let capabilities = self.shake_hands().await?;
        let (tab, mut deliveries) = app.relay.attach(&self.person.id);
        let has = |wanted| capabilities.iter().any(|capability| capability == wanted);
        (self.tab, self.draws_dialogs) = (has(SURFACES_CAPABILITY).then_some(tab), has(DIALOGS_CAPABILITY));
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        let mut heard_at = Instant::now();
        loop {
            tokio::select! {
                // Events come before requests, which may be about them; the client's frames before both, so that
                // a busy stream cannot starve them. Nothing starves the check of the credential.
                biased;
                Ok(()) = own_refresh.changed() => self.send_if_signed_in(ServerFrame::Refresh).await?,
                _ = heartbeat.tick() => {
                    if heard_at.elapsed() > HEARTBEAT * 3 {
                        return Err(Closed);
                    }
                    self.write([Message::Ping(Default::default())]).await?;
                    self.send_if_signed_in(ServerFrame::Heartbeat).await?;
                }
                message = self.socket.recv(), if !visit.ended.is_cancelled() => {
                    heard_at = Instant::now();
                    self.receive(message).await?;
                }
                Some(run) = self.runs.next() => self.send_run(run).await?,
                () = visit.ended.cancelled() => return Err(Closed),
                Some(delivery) = deliveries.recv() => self.deliver(delivery).await?,
                Some(frame) = outgoing.recv() => self.send(frame).await?,
                changed = source_changes.recv() => match changed.as_deref() {
                    Ok(changed) => self.send(ServerFrame::SourceChanged { source: changed.source.clone(), change: changed.change }).await?,
                    Err(_) => self.send(ServerFrame::Refresh).await?,
                },
                change = list_changes.recv() => match change.as_deref() {
                    Ok(change) => if let Some(frame) = frame_of(change) { self.send(frame).await? },
                    Err(_) => self.send(ServerFrame::Refresh).await?,
                },
                Ok(()) = refresh.changed() => self.send(ServerFrame::Refresh).await?,
            }
        }
    }

    /// Returns the capabilities that both sides have.
    async fn shake_hands(&mut self) -> Open<Vec<String>> {
        let Ok(Some(Ok(Message::Text(text)))) = timeout(PATIENCE, self.socket.recv()).await else { return Err(Closed) };
        let Ok(ClientFrame::Hello { version: SOCKET_VERSION.., mut capabilities }) =
            read_frame(&self.app.limits, &text)
        else {
            let message = format!("The first frame must be hello, with version {SOCKET_VERSION} or later.");
            self.complain(Problem::new("bad_handshake", message)).await?;
            return Err(Closed);
        };
        capabilities.retain(|capability| [SURFACES_CAPABILITY, DIALOGS_CAPABILITY].contains(&&**capability));
        // A tab answers for the person's screen, and its tools' results go to the model.
        capabilities.retain(|capability| capability != SURFACES_CAPABILITY || self.person.has_scope(TokenScope::Send));
        let welcome = ServerFrame::Welcome {
            version: SOCKET_VERSION,
            server_version: VERSION.into(),
            capabilities: capabilities.clone(),
        };
        self.send(welcome).await.map(|()| capabilities)
    }

    async fn receive(&mut self, message: Option<std::result::Result<Message, axum::Error>>) -> Open<()> {
        let text = match message {
            Some(Ok(Message::Text(text))) => text,
            Some(Err(error)) => {
                self.complain(too_large(&self.app.limits, error).ok_or(Closed)?).await?;
                return Err(Closed);
            }
            Some(Ok(Message::Close(_))) | None => return Err(Closed),
            Some(Ok(_)) => return Ok(()),
        };
        match read_frame(&self.app.limits, &text) {
            Ok(ClientFrame::Offer { .. } | ClientFrame::MiniAppOffer { .. })
                if !self.person.has_scope(TokenScope::Send) =>
            {
                let error = Problem::new("forbidden", "An offer needs a token with the scope send.");
                self.complain(error).await?
            }
            Ok(ClientFrame::Subscribe { thread_id, after }) => match self.subscribe(&thread_id, after).await {
                Ok(asks) if asks.is_empty() => {}
                Ok(asks) => self.send(ServerFrame::Dialogs { thread_id, asks }).await?,
                Err(error) => {
                    self.send(ServerFrame::Error { thread_id: Some(thread_id), error: error.problem }).await?
                }
            },
            Ok(ClientFrame::Unsubscribe { thread_id }) => self.unsubscribe(&thread_id),
            Ok(ClientFrame::Active) => self.tab.iter().for_each(Tab::mark_used),
            Ok(ClientFrame::Reply { request_id, reply }) => self.pass_reply(&request_id, reply),
            Ok(ClientFrame::AppRequest { request_id, thread_id, view_id, method, params }) => {
                let incoming = Incoming { request_id, thread_id, view_id, method, params };
                if let Some(refusal) = self.app_requests.start(&self.app, &self.person, incoming) {
                    self.send(refusal).await?;
                }
            }
            Ok(ClientFrame::AppCancel { request_id }) => self.app_requests.cancel(&request_id),
            // Awaited here, so that an offer is in place before any reply that follows it.
            Ok(ClientFrame::Offer { thread_id, view_id, pinned, tools }) => {
                match self.app.offered_tools.check(&self.person.id, thread_id, view_id, pinned, tools).await {
                    Ok(offer) => drop(self.tab.as_ref().map(|tab| tab.offer(offer))),
                    Err(error) => self.complain(error.into()).await?,
                }
            }
            Ok(ClientFrame::MiniAppOffer { thread_id, surface_id, tools }) => {
                match self.offer_mini_app(&thread_id, surface_id.clone(), &tools).await {
                    Ok(reasons) if reasons.is_empty() => {}
                    Ok(reasons) => self.send(ServerFrame::MiniAppSkipped { surface_id, reasons }).await?,
                    Err(error) => self.complain(error.problem).await?,
                }
            }
            Ok(ClientFrame::MiniAppClosed { thread_id, surface_id }) => {
                self.tab.iter().for_each(|tab| tab.withdraw(&thread_id, &surface_id))
            }
            Ok(ClientFrame::Presence { looking }) => self.looking = looking.then(|| self.visit.lookers.join()),
            Ok(ClientFrame::VoiceStart { thread_id }) => {
                let who = (self.person.clone(), self.visit.clone());
                self.conversation = Some(converse(self.app.clone(), who, thread_id, self.outbox.clone()));
            }
            Ok(ClientFrame::VoiceEnd) => self.conversation = None,
            Ok(ClientFrame::Ping) => self.send(ServerFrame::Heartbeat).await?,
            Ok(ClientFrame::Hello { .. }) => {}
            Err(error) => match Unread::of(&text, &error) {
                Some(Unread::Request(response)) => self.send(*response).await?,
                Some(Unread::Reply(request_id, reply)) => self.pass_reply(&request_id, reply),
                None => self.complain(error).await?,
            },
        }
        Ok(())
    }

    /// Returns why any tools were left out.
    async fn offer_mini_app(&mut self, thread_id: &str, surface_id: String, tools: &[Value]) -> Result<Vec<String>> {
        let scope = self.app.threads.open(&self.person.id, thread_id).await?.scope();
        let (offer, skipped) = self.app.mini_app_tools.accept(&scope, surface_id, tools).await?;
        if let Some(tab) = &self.tab {
            tab.offer(offer);
        }
        Ok(skipped)
    }

    /// Returns the open dialogs, for a client that draws them.
    async fn subscribe(&mut self, thread_id: &str, after: Seq) -> Result<Vec<Ask>> {
        self.unsubscribe(thread_id);
        if self.subscriptions.len() >= MOST_SUBSCRIPTIONS {
            return Err(ApiError::over_limit(format!("One socket can follow at most {MOST_SUBSCRIPTIONS} threads.")));
        }
        let thread = self.app.threads.open(&self.person.id, thread_id).await?;
        let dialogs = if self.draws_dialogs { thread.open_dialogs().await? } else { Vec::new() };
        let id: Arc<str> = thread.id().into();
        let runs = thread.follow(after.max(0)).map(|run| run.ok()).chain(futures::stream::iter([None]));
        let (runs, handle) = abortable(runs.map(move |run| (id.clone(), run)));
        self.runs.push(runs.boxed());
        self.subscriptions.insert(thread_id.to_owned(), handle);
        self.tab.iter().for_each(|tab| tab.show(thread_id));
        Ok(dialogs)
    }

    fn unsubscribe(&mut self, thread_id: &str) {
        self.subscriptions.remove(thread_id).iter().for_each(AbortHandle::abort);
        self.tab.iter().for_each(|tab| tab.hide(thread_id));
    }

    async fn send_run(&mut self, (thread_id, events): Run) -> Open<()> {
        let Some(events) = events else {
            self.unsubscribe(&thread_id);
            if self.visit.ended.is_cancelled() {
                return Err(Closed);
            }
            // A client resumes after a closed socket, which is right unless the thread is gone for good.
            let Err(gone @ ThreadError::NotFound(_)) = self.app.threads.open(&self.person.id, &thread_id).await else {
                return Err(Closed);
            };
            return self.send(ServerFrame::Error { thread_id: Some(thread_id.to_string()), error: gone.into() }).await;
        };
        // This is `ServerFrame::Event`, around the event as it was stored. Thread ids need no escaping.
        let frame =
            |event: StoredEvent| format!(r#"{{"type":"event","threadId":"{thread_id}","event":{}}}"#, event.json);
        let draws_dialogs = self.draws_dialogs;
        let events = events.into_iter().map(|event| if draws_dialogs { event } else { without_dialogs(event) });
        self.write(events.map(frame).map(Message::text)).await
    }

    async fn deliver(&mut self, Delivery { thread_id, request, mut reply }: Delivery) -> Open<()> {
        self.awaited.retain(|_, asker| !asker.is_closed());
        let request_id = new_id("req");
        let (replier, replied) = oneshot::channel();
        self.awaited.insert(request_id.clone(), replier);
        let (outbox, cancelled) =
            (self.outbox.clone(), ServerFrame::RequestCancelled { request_id: request_id.clone() });
        tokio::spawn(async move {
            tokio::select! {
                answer = replied => drop(answer.map(|answer| reply.send(answer))),
                () = reply.closed() => drop(outbox.send(cancelled).await),
            }
        });
        self.send(ServerFrame::Request { request_id, thread_id, request }).await
    }

    fn pass_reply(&mut self, request_id: &str, reply: TabReply) {
        // The asker may have given up.
        drop(self.awaited.remove(request_id).map(|asker| asker.send(reply)));
    }

    async fn complain(&mut self, error: Problem) -> Open<()> {
        self.send(ServerFrame::Error { thread_id: None, error }).await
    }

    async fn send_if_signed_in(&mut self, frame: ServerFrame) -> Open<()> {
        if self.app.auth.is_signed_in(&self.person).await { self.send(frame).await } else { Err(Closed) }
    }

    async fn send(&mut self, frame: ServerFrame) -> Open<()> {
        self.write([Message::text(serde_json::to_string(&frame).map_err(|_| Closed)?)]).await
    }

    async fn write(&mut self, messages: impl IntoIterator<Item = Message>) -> Open<()> {
        let messages: Vec<Message> = messages.into_iter().collect();
        let mut messages = futures::stream::iter(messages).map(Ok);
        timeout(PATIENCE, self.socket.send_all(&mut messages)).await.map_err(|_| Closed)?.map_err(|_| Closed)
    }
}
