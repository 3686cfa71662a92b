//! An agent that is not signed in: what to tell the person, and the ways that the agent can go by itself.

use std::time::Duration;

use serde_json::{Value, json};
use sidelight_protocol::Problem;
use sidelight_threads::{Post, Press, clip};

use super::session::{InUse, Session};

pub const CODE: &str = "agent_sign_in";
pub const ACTION: &str = "sidelight/sign-in";

const MOST_METHODS: usize = 8;

fn methods(session: &Session) -> impl Iterator<Item = &Value> {
    session
        .greeting
        .get()
        .and_then(|greeting| greeting["authMethods"].as_array())
        .into_iter()
        .flatten()
        .take(MOST_METHODS)
}

fn text<'a>(method: &'a Value, key: &str) -> &'a str {
    clip(method[key].as_str().unwrap_or_default(), 150)
}

pub fn guidance(session: &Session, said: &str) -> Problem {
    let name = &session.settings.name;
    let mut message = format!(
        "{name} is not signed in ({}). Sign in to it in a terminal on the server, as the user who runs Sidelight, or give it a key in its `env`. Then send your message again.",
        clip(said.trim().trim_end_matches('.'), 300)
    );
    for method in methods(session) {
        let how = if method["type"] == "terminal" {
            let extra = method["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let words = [&session.settings.command].into_iter().chain(&session.settings.args).map(String::as_str);
            format!("run {}", words.chain(extra).collect::<Vec<_>>().join(" "))
        } else {
            text(method, "description").to_owned()
        };
        message += format!("\n{}: {how}", text(method, "name")).trim_end_matches(": ");
    }
    Problem::new(CODE, message)
}

impl InUse {
    /// A button for each way that needs no terminal.
    pub async fn offer_sign_in(&self) {
        let button = |method: &Value| json!({"kind": "button", "label": text(method, "name"), "action": ACTION, "data": method["id"], "repeatable": true});
        let buttons: Vec<Value> = methods(self).filter(|method| method["type"] != "terminal").map(button).collect();
        if !buttons.is_empty() {
            let words = format!("{} can try to sign in from here.", self.settings.name);
            let post =
                buttons.into_iter().fold(Post::new(&words).part(json!({"kind": "text", "text": words})), Post::part);
            // The guidance is enough without them.
            let _ = self.thread.post(post).await;
        }
    }

    /// Returns once it has begun, since it waits for the person. The thread is told how it ends.
    pub async fn sign_in(self, press: Press) -> Result<(), Problem> {
        self.greet().await?;
        let method_id = press.data.unwrap_or_default();
        if !methods(&self).any(|method| method["id"] == method_id && method["type"] != "terminal") {
            return Err(Problem::new(CODE, "The agent no longer offers that way to sign in."));
        }
        let progress = json!({"kind": "progress", "message": format!("Signing in: {}", press.label)});
        let id = self.thread.post(Post::default().part(progress)).await?;
        tokio::spawn(async move {
            let patience = Duration::from_secs(self.thread.limits().ask_seconds);
            let signed_in =
                tokio::time::timeout(patience, self.link.request("authenticate", json!({"methodId": method_id})));
            let words = match signed_in.await {
                Ok(Ok(_)) => "Signed in. Send your message again.".to_owned(),
                Ok(Err(failure)) => self.explain(failure).await.message,
                Err(_) => "The sign-in was not finished in time.".to_owned(),
            };
            // The thread may have closed.
            let _ = self.thread.post(Post::new(words).id(id)).await;
        });
        Ok(())
    }
}
