//! Keeps the registry of mini apps the same as the configuration file.

use std::{path::PathBuf, sync::Arc, time::Duration};

use sidelight_protocol::MiniAppProblem;
use sidelight_surfaces::Roster;

use crate::{Environment, config, http::App};

/// Reading a small file is cheap, and works where notifications do not: mounted volumes, links that are swapped.
const BETWEEN_READS: Duration = Duration::from_millis(400);

/// The file's text, or why it cannot be read.
type Reading = Result<String, String>;

pub(crate) struct AppWatch {
    app: Arc<App>,
    /// A file that the command line names must exist.
    must_exist: bool,
    environment: Environment,
}

impl AppWatch {
    /// Returns once the registry is filled.
    pub async fn start(app: Arc<App>, must_exist: bool, environment: Environment) {
        let watch = Self { app, must_exist, environment };
        let reading = watch.read().await;
        watch.apply(&reading).await;
        if watch.app.config_file.is_some() {
            tokio::spawn(async move { watch.app.stopped.run_until_cancelled(watch.follow(reading)).await });
        }
    }

    async fn follow(&self, mut applied: Reading) {
        let mut last = applied.clone();
        loop {
            tokio::time::sleep(BETWEEN_READS).await;
            let reading = self.read().await;
            // An editor may empty the file before it writes, and an app that left the list would be unloaded.
            if reading == last && reading != applied {
                self.apply(&reading).await;
                applied = reading.clone();
            }
            last = reading;
        }
    }

    async fn read(&self) -> Reading {
        let (path, must_exist): (Option<PathBuf>, _) = (self.app.config_file.clone(), self.must_exist);
        let read = move || {
            path.filter(|path| must_exist || path.exists()).map_or(Ok(String::new()), |path| config::read_text(&path))
        };
        tokio::task::spawn_blocking(read)
            .await
            .map_err(|error| error.to_string())?
            .map_err(|error| format!("{error:#}"))
    }

    async fn apply(&self, reading: &Reading) {
        let parse =
            |text| config::read_apps(text, &self.environment, &self.app.site).map_err(|error| error.to_string());
        let roster = match reading.as_deref().map_err(String::clone).and_then(parse) {
            Ok(roster) => self.without_taken_ids(roster).await,
            Err(why) => {
                let mut roster = Roster::clone(&self.app.mini_apps.roster());
                roster.problems.retain(|problem| problem.id.is_some());
                let message = format!("The configuration file cannot be read, so the apps stay as they were: {why}");
                roster.problems.push(MiniAppProblem { id: None, message });
                roster
            }
        };
        let problems = roster.problems.clone();
        if self.app.mini_apps.replace(roster) {
            for problem in problems {
                tracing::warn!("{}{}", if problem.id.is_some() { "An app was skipped: " } else { "" }, problem.message);
            }
            self.app.refresh.send_replace(());
        }
    }

    /// Trust and rules follow a source's id, so two sources never share one.
    async fn without_taken_ids(&self, mut roster: Roster) -> Roster {
        let taken = self.app.connections.reserve_ids(roster.apps.iter().map(|app| app.id.clone()).collect()).await;
        let refused = roster.apps.extract_if(.., |app| taken.contains(&app.id)).filter(|app| app.url.is_some());
        roster.problems.extend(refused.map(|app| MiniAppProblem {
            id: Some(app.id.clone()),
            message: format!("apps.{}: an MCP server or another source of tools has this id; choose another", app.id),
        }));
        roster
    }
}
