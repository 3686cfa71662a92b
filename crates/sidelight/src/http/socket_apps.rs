//! The requests of one tab's apps. They travel on its socket: a browser allows only six HTTP requests at once, and
//! those that wait for an approval would block its answer.

use std::{collections::HashMap, sync::Arc};

use serde::Deserialize;
use sidelight_gateway::LookupError;
use sidelight_protocol::{AppOutcome, JsonObject, Problem, ServerFrame, TabReply};
use sidelight_surfaces::AppRequest;
use tokio::sync::{mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

use super::{App, guard::Access};
use crate::{auth::Person, company::Pace};

/// For each app, so that one that waits cannot starve the others.
const MOST_OPEN_PER_APP: usize = 64;
const MOST_OPEN: usize = 1024;

pub(super) struct Incoming {
    pub request_id: String,
    pub thread_id: String,
    pub view_id: String,
    pub method: String,
    pub params: JsonObject,
}

/// Dropping it cancels every request.
pub(super) struct OpenRequests {
    /// By request: the app that made it, and the work.
    tasks: HashMap<String, (String, AbortOnDropHandle<()>)>,
    frames: mpsc::Sender<ServerFrame>,
}

impl OpenRequests {
    pub fn new(frames: mpsc::Sender<ServerFrame>) -> Self {
        Self { tasks: HashMap::new(), frames }
    }

    /// Returns the response, if the request is refused at once.
    pub fn start(&mut self, app: &Arc<App>, person: &Person, incoming: Incoming) -> Option<ServerFrame> {
        let pace = if incoming.method == "ui/message" { Pace::Message } else { Pace::FrameRequest };
        let admitted = Access::Send.require(person).and_then(|()| Ok(app.paces.take(&person.id, pace)?));
        if let Err(error) = admitted {
            return Some(ServerFrame::AppResponse {
                request_id: incoming.request_id,
                outcome: failure(error.problem.message),
            });
        }
        self.tasks.retain(|_, (_, task)| !task.is_finished());
        let of_app = self.tasks.values().filter(|(view_id, _)| *view_id == incoming.view_id).count();
        if of_app >= MOST_OPEN_PER_APP || self.tasks.len() >= MOST_OPEN {
            let message = format!("An app can have at most {MOST_OPEN_PER_APP} requests open, and a tab {MOST_OPEN}.");
            return Some(ServerFrame::AppResponse { request_id: incoming.request_id, outcome: failure(message) });
        }
        let (request_id, view_id) = (incoming.request_id.clone(), incoming.view_id.clone());
        let task = tokio::spawn(answer(app.clone(), person.id.clone(), incoming, self.frames.clone()));
        self.tasks.insert(request_id, (view_id, AbortOnDropHandle::new(task)));
        None
    }

    pub fn cancel(&mut self, request_id: &str) {
        self.tasks.remove(request_id);
    }
}

async fn answer(app: Arc<App>, owner: String, incoming: Incoming, frames: mpsc::Sender<ServerFrame>) {
    let Incoming { request_id, thread_id, view_id, method, params } = incoming;
    let (progress, mut reports) = watch::channel(None);
    let work = async {
        match app.threads.open(&owner, &thread_id).await {
            Ok(thread) => app.app_requests.answer(&thread, AppRequest { view_id, method, params, progress }).await,
            Err(error) => failure(error.to_string()),
        }
    };
    // A send fails only once the socket has closed, and that ends this task.
    let report = async {
        while reports.changed().await.is_ok() {
            let Some(progress) = reports.borrow_and_update().clone() else { continue };
            let _ = frames.send(ServerFrame::AppProgress { request_id: request_id.clone(), progress }).await;
        }
    };
    let (outcome, ()) = tokio::join!(work, report);
    let _ = frames.send(ServerFrame::AppResponse { request_id, outcome }).await;
}

/// How to end the wait for a frame that was over a limit, and so was not read.
pub(super) enum Unread {
    Request(Box<ServerFrame>),
    Reply(String, TabReply),
}

impl Unread {
    pub fn of(frame: &str, problem: &Problem) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Heading {
            r#type: String,
            request_id: String,
        }
        let Heading { r#type, request_id } =
            serde_json::from_str(frame).ok().filter(|_| problem.code != "bad_frame")?;
        let outcome = failure(problem.message.clone());
        match &*r#type {
            "appRequest" => Some(Self::Request(Box::new(ServerFrame::AppResponse { request_id, outcome }))),
            "reply" => Some(Self::Reply(request_id, TabReply::Called { outcome })),
            _ => None,
        }
    }
}

fn failure(message: String) -> AppOutcome {
    AppOutcome::Error { code: LookupError::FAILED, message }
}
