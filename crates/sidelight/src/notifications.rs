//! Telling a person by Web Push that something waits for them, or has ended, while they are not looking.

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures::future::join_all;
use parking_lot::Mutex;
use sidelight_outbound::{PushError, Reach, Subscription};
use sidelight_protocol::{Ask, Message, PushNotice, PushTarget, Question, ThreadSummary};
use sidelight_store::patiently;
use sidelight_threads::{ListChange, Resource, Rules, clip};
use tokio::{
    sync::broadcast::error::RecvError,
    time::{sleep, timeout},
};

use crate::http::App;

const LIFETIME: Duration = Duration::from_secs(60 * 60);
const PATIENCE: Duration = Duration::from_secs(15);
/// A page that is being reloaded stops looking for about this long.
const BLINK: Duration = Duration::from_secs(2);

/// The threads whose asks a task is waiting to tell of.
type Watched = Arc<Mutex<HashSet<String>>>;

pub(crate) fn start(app: &Arc<App>) {
    let (app, mut changes, watched) = (app.clone(), app.threads.alerts(), Watched::default());
    tokio::spawn(app.stopped.clone().run_until_cancelled_owned(async move {
        loop {
            let (owner, change) = match changes.recv().await {
                Ok(alert) => alert,
                Err(RecvError::Lagged(_)) => continue,
                Err(RecvError::Closed) => return,
            };
            match Arc::unwrap_or_clone(change) {
                ListChange::AskOpened(id) if watched.lock().insert(id.clone()) => {
                    tokio::spawn(tell_of_ask(app.clone(), owner, id, watched.clone()));
                }
                ListChange::LongTurnEnded(id, message) => {
                    drop(tokio::spawn(tell_of_turn(app.clone(), owner, id, message)))
                }
                _ => {}
            }
        }
    }));
}

/// Someone who sees an ask and walks away is told then.
async fn tell_of_ask(app: Arc<App>, owner: String, thread_id: String, watched: Watched) -> Option<()> {
    let looked_away = async {
        let (mut lookers, ended) = app.homes.staying(&owner).await.map(|it| (it.lookers.watch(), it.ended.clone()))?;
        while *lookers.borrow() > 0 {
            ended.run_until_cancelled(lookers.wait_for(|count| *count == 0)).await?.ok()?;
            sleep(BLINK).await;
        }
        Some(())
    };
    let looked_away = looked_away.await;
    watched.lock().remove(&thread_id);
    looked_away?;
    let asks = patiently(|| app.store.open_asks(&owner)).await.ok()?;
    let (thread, ask) = asks.into_iter().rfind(|(thread, _)| thread.id == thread_id)?;
    app.notify(&owner, &notice(&thread, &in_words(&ask))).await
}

async fn tell_of_turn(app: Arc<App>, owner: String, thread_id: String, message: Box<Message>) -> Option<()> {
    app.homes.staying(&owner).await.filter(|stay| stay.lookers.is_zero())?;
    let thread = patiently(|| app.store.thread_summary(&owner, &thread_id)).await.ok()??;
    let last_words = message.parts.iter().rev().find_map(|part| match part {
        sidelight_protocol::Part::Text { text } if !text.trim().is_empty() => Some(&**text),
        _ => None,
    });
    let error = message.ending.as_ref().and_then(|ending| Some(&*ending.error.as_ref()?.message));
    app.notify(&owner, &notice(&thread, error.or(last_words).unwrap_or("The turn has ended."))).await
}

fn notice(thread: &ThreadSummary, body: &str) -> PushNotice {
    let title = if thread.title.is_empty() { "Sidelight" } else { clip(&thread.title, 100) };
    let body = clip(body.trim(), 200).split_whitespace().collect::<Vec<_>>().join(" ");
    // An app's tools run in its page, so that has to open too.
    let path =
        thread.app_id.as_ref().map_or(format!("threads/{}", thread.id), |app| format!("apps/{app}?chat={}", thread.id));
    PushNotice { title: title.to_owned(), body, path, tag: thread.id.clone() }
}

pub(crate) fn in_words(ask: &Ask) -> String {
    let words = match &ask.question {
        Question::Approval(approval) => approval.summary.clone(),
        Question::Permission(it) => format!("{} asks for permission: {}", it.requester, it.title),
        Question::Form(it) => format!("{} asks: {}", it.requester, it.message),
        Question::Url(it) => format!("{} asks you to open a page: {}", it.requester, it.message),
        Question::Grant(it) => {
            format!("{} needs access to {}. Grant it in {}.", it.requester, it.origin, it.device_name)
        }
        question => question
            .dialog()
            .map_or("Something waits for you.".into(), |it| format!("{} asks: {}", it.requester, it.title)),
    };
    clip(&words, 300).to_owned()
}

impl App {
    async fn notify(&self, owner: &str, notice: &PushNotice) -> Option<()> {
        let subscriber = self.auth.subscriber(owner);
        let subscriptions = patiently(|| self.store.push_subscriptions(&subscriber)).await.ok()?;
        let pushes = subscriptions.iter().map(|(info, target)| self.push(owner, &info.id, target, notice));
        join_all(pushes)
            .await
            .iter()
            .filter_map(|sent| sent.as_ref().err())
            .for_each(|why| tracing::info!(why, "no push"));
        Some(())
    }

    pub fn reach_of(&self, owner: &str) -> Reach {
        if self.rules.permits(owner, Resource::PrivateNetworks) { Reach::OwnNetworks } else { Reach::Public }
    }

    /// Forgets a subscription that has ended. An error completes "The push failed: …".
    pub async fn push(&self, owner: &str, id: &str, to: &PushTarget, notice: &PushNotice) -> Result<(), String> {
        let pusher = self.devices.pusher().await.map_err(|_| "the server's key cannot be read")?;
        let to = Subscription::new(&to.endpoint, &to.p256dh, &to.auth).map_err(|error| error.to_string())?;
        let message = serde_json::json!(notice).to_string();
        let sent = timeout(PATIENCE, pusher.push(&to, self.reach_of(owner), message.as_bytes(), LIFETIME)).await;
        if sent == Ok(Err(PushError::Gone)) {
            // The next push tries again.
            let _ = self.store.delete_push_subscription(&self.auth.subscriber(owner), id).await;
        }
        sent.map_err(|_| "the push service did not answer")?.map_err(|error| error.to_string())
    }
}
