//! What a server does by the clock, and at the word of other instances.

use std::{sync::Arc, time::Duration};

use sidelight_cluster::News;
use sidelight_store::now;
use sidelight_threads::ThreadError;
use tokio::{sync::mpsc::UnboundedReceiver, time::sleep};

use crate::{
    homes::Notice,
    http::{self, App},
};

const SECOND: Duration = Duration::from_secs(1);
const UPLOAD_DAYS: i64 = 7;
const DAY_MILLISECONDS: i64 = 24 * 60 * 60 * 1000;

pub(crate) fn start(app: &Arc<App>) {
    let away = Duration::from_secs(app.limits.away_seconds);
    every(app, (SECOND * 10).min(away / 2), move |app| async move {
        app.homes.end_absences(away).await;
        app.monitor.tidy();
        Ok(())
    });
    every(app, SECOND * 60 * 60, |app| async move {
        let Some(days) = app.retention_days else { return Ok(()) };
        Ok(app.store.forget_audit_before(now() - i64::from(days) * DAY_MILLISECONDS).await?)
    });
    every(app, SECOND * 60 * 60, |app| async move {
        app.store.forget_uploads_before(now() - UPLOAD_DAYS * DAY_MILLISECONDS).await?;
        Ok(app.store.tidy_index().await?)
    });
    if app.store.is_shared() {
        every(app, app.homes.lease / 10, |app| async move { app.homes.adopt_stranded().await });
        // An instance may have died between making a change and telling of it.
        every(app, SECOND * 30, |app| async move {
            for person in app.homes.people() {
                app.homes.reload(&person).await?;
            }
            app.heed(&Notice::AgentsChanged).await
        });
    }
}

fn every<F>(app: &Arc<App>, pause: Duration, chore: impl Fn(Arc<App>) -> F + Send + 'static)
where
    F: Future<Output = Result<(), ThreadError>> + Send,
{
    let app = app.clone();
    tokio::spawn(app.stopped.clone().run_until_cancelled_owned(async move {
        loop {
            // A failure is in the log, and the next round tries again.
            let has_failed = chore(app.clone()).await.is_err();
            sleep(if has_failed { pause.max(SECOND * 2) } else { pause }).await;
        }
    }));
}

pub(crate) async fn hear(app: Arc<App>, routes: axum::Router, mut news: UnboundedReceiver<News>) {
    while let Some(Some(news)) = app.stopped.run_until_cancelled(news.recv()).await {
        let app = app.clone();
        match news {
            News::Line(line) => drop(tokio::spawn(http::serve_line(app, routes.clone(), line))),
            // One that cannot be read is from a later version.
            News::Notice(json) => {
                drop(tokio::spawn(async move { app.heed(&serde_json::from_slice(&json).ok()?).await.ok() }))
            }
            News::Removed(_until_dropped) => app.homes.drop_everyone().await,
        }
    }
}

impl App {
    /// Acts on a change that is stored, here and on every other instance.
    pub async fn announce(self: &Arc<Self>, notice: Notice) -> Result<(), ThreadError> {
        let app = self.clone();
        // It must not stop halfway because the request has.
        let announce =
            tokio::spawn(async move { tokio::try_join!(app.homes.tell_others(&notice), app.heed(&notice)).map(drop) });
        announce.await.unwrap_or(Err(ThreadError::Closed))
    }

    async fn heed(&self, notice: &Notice) -> Result<(), ThreadError> {
        match notice {
            Notice::PersonChanged(person) => self.homes.reload(person).await?,
            Notice::TurnedAway(person) => self.homes.turn_away(person).await,
            Notice::AgentsChanged => {
                if self.agents.reload().await? {
                    self.refresh.send_replace(());
                }
            }
        }
        Ok(())
    }
}
