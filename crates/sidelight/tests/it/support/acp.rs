//! The test ACP agent, as an app's default agent `coder`. It works in the app's home.

use std::time::Duration;

use serde_json::{Value, json};
use sidelight_testkit::program_path;

use super::{App, Chat, Events, eventually, text_of};

/// `more` begins with keys of the agent's section.
pub fn acp_section(more: &str) -> String {
    format!(
        "[agents.coder]\nkind = \"acp\"\ncommand = {}\ncwd = \"~\"\n{more}\n",
        json!(program_path("test-acp-agent"))
    )
}

/// A process that has ended, and that nobody has waited for, still has its id.
pub async fn until_ended(pid: &Value) {
    let state =
        || std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
    eventually("a process to end", async {
        while state().trim_ascii().first().is_some_and(|state| *state != b'Z') {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

impl App {
    pub async fn with_coder(more: &str) -> Self {
        Self::new().await.with(&format!("default_agent = \"coder\"\n{}", acp_section(more))).started().await
    }

    /// Opens one of the agent's gates, or sets one of its faults.
    pub fn touch(&self, name: &str) {
        std::fs::write(self.home.path().join(name), "").unwrap();
    }

    /// The parameters of each such message that the agent's processes have got.
    pub fn heard(&self, method: &str) -> Vec<Value> {
        let lines = std::fs::read_to_string(self.home.path().join("acp-heard.jsonl")).unwrap_or_default();
        let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        messages.filter(|message| message["method"] == method).map(|message| message["params"].clone()).collect()
    }
}

impl Chat {
    pub async fn start_script(&self, app: &App, script: Value) -> Events {
        self.send(app, &script.to_string()).await
    }

    pub async fn script(&self, app: &App, script: Value) -> Value {
        self.turn(app, &script.to_string()).await
    }

    /// The ids of the agent's process and of a child that it starts now.
    pub async fn pids(&self, app: &App) -> Vec<Value> {
        serde_json::from_str(&text_of(&self.script(app, json!([{"spawn": true}])).await)).unwrap()
    }

    /// Waits for the turn's end, and returns its text.
    pub async fn said(&self, app: &App, events: &mut Events) -> String {
        events.until("turn.ended").await;
        text_of(&self.last_message(app).await)
    }
}
