//! Playing a script.

use std::{
    path::Path,
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::Command,
};

use super::Agent;

static CALLS: AtomicUsize = AtomicUsize::new(0);

async fn gate(name: &str) {
    while !Path::new(name).exists() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

impl Agent {
    /// Returns the reason to stop.
    pub(super) async fn play(self: &Arc<Self>, script: &[Value], later: &mut Vec<Value>) -> Value {
        let cancelled = self.cancelled.notified();
        tokio::pin!(cancelled);
        for step in script {
            later.extend(step["later"].as_array().into_iter().flatten().cloned());
            if let Some(steps) = step["beside"].as_array().cloned() {
                let agent = self.clone();
                tokio::spawn(async move {
                    for step in steps {
                        agent.take(&step).await;
                    }
                });
            }
            tokio::select! {
                () = self.take(step) => {}
                () = &mut cancelled, if step["deaf"] != true => {
                    self.say("Words after the cancel.");
                    return "cancelled".into();
                }
            }
        }
        script.last().and_then(|step| step.get("stop").cloned()).unwrap_or("end_turn".into())
    }

    async fn take(&self, step: &Value) {
        let text = |key: &str| step[key].as_str();
        if let Some(text) = text("text") {
            self.say(text);
        } else if step["update"].is_object() {
            self.update(step["update"].clone());
        } else if let Some(method) = text("request") {
            self.say(&self.peer.request(method, step["params"].clone()).await.to_string());
        } else if let Some(method) = text("notify") {
            self.peer.notify(method, step["params"].clone());
        } else if let Some(tool) = text("call") {
            let mut result = self.call(tool, &step["arguments"], step).await;
            while let Some(id) =
                result.split('"').find(|word| word.starts_with("wait_")).filter(|_| step["again"] == true)
            {
                self.say(text("whenPending").unwrap_or_default());
                result = self.call("wait_for_call", &json!({"id": id}), step).await;
            }
            self.say(&result);
        } else if let Some(name) = text("gate") {
            gate(name).await;
        } else if let Some(code) = step["exit"].as_i64() {
            eprintln!("{}", text("stderr").unwrap_or_default());
            std::process::exit(code as i32);
        } else if step["spawn"] == true {
            let child = Command::new("/bin/sleep").arg("3600").spawn().expect("sleep starts");
            self.say(&json!([std::process::id(), child.id()]).to_string());
        }
    }

    async fn call(&self, tool: &str, arguments: &Value, step: &Value) -> String {
        let id = format!("call-{}", CALLS.fetch_add(1, Ordering::Relaxed));
        let name = format!("mcp__sidelight__{tool}");
        let announcement = json!({"sessionUpdate": "tool_call", "toolCallId": id, "name": name, "title": tool});
        let when = step["announce"].as_str().unwrap_or("before");
        if when == "before" {
            self.update(announcement.clone());
            let options = json!([
                {"optionId": "always", "name": "Always", "kind": "allow_always"},
                {"optionId": "once", "name": "Once", "kind": "allow_once"},
            ]);
            let params = json!({"toolCall": {"toolCallId": id}, "options": options});
            if self.peer.request("session/request_permission", params).await["outcome"]["optionId"] != "once" {
                self.update(json!({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": "failed"}));
                return "Not allowed.".into();
            }
        }
        let result = tokio::select! {
            answer = self.mcp("tools/call", json!({"name": tool, "arguments": arguments})) => answer["result"]["content"][0]["text"].clone(),
            () = gate("giveUp"), if step["giveUp"] == true => "Timed out.".into(),
        };
        if when == "after" {
            self.update(announcement);
        }
        if when != "never" {
            self.update(json!({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": "completed"}));
        }
        result.as_str().unwrap_or("No result.").to_owned()
    }

    pub(super) async fn mcp(&self, method: &str, params: Value) -> Value {
        let (server, request) =
            (self.server.lock().clone(), json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        if server["type"] == "http" {
            let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().expect("a client");
            let post = http.post(text(&server["url"])).header("authorization", text(&server["headers"][0]["value"]));
            let post = post.header("accept", "application/json, text/event-stream").json(&request);
            return async { post.send().await?.json().await }.await.unwrap_or_default();
        }
        let list = |key: &str| server[key].as_array().cloned().unwrap_or_default();
        let mut command = Command::new(text(&server["command"]));
        command
            .args(list("args").iter().map(text))
            .envs(list("env").iter().map(|pair| (text(&pair["name"]), text(&pair["value"]))));
        let mut bridge =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().expect("it starts");
        let (Some(input), Some(output)) = (&mut bridge.stdin, &mut bridge.stdout) else {
            unreachable!("both are piped")
        };
        input.write_all(format!("{request}\n").as_bytes()).await.expect("it reads");
        let line = BufReader::new(output).lines().next_line().await.ok().flatten();
        serde_json::from_str(&line.unwrap_or_default()).unwrap_or_default()
    }
}
