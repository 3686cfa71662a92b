//! `test-acp-agent`: an ACP agent that does what its prompt says.
//!
//! A prompt that is a JSON list is a script. Any other is answered with `You said: ` and all its text.
//!
//! | Step | Does |
//! |---|---|
//! | `{"text": "…"}` | Says it |
//! | `{"update": {…}}` | Sends that `session/update` |
//! | `{"request": "method", "params": {…}}` | Asks the host, and says the answer as JSON |
//! | `{"notify": "method", "params": {…}}` | Tells the host |
//! | `{"call": "tool", "arguments": {…}}` | Reports a call of the host's tool, asks permission, calls, and says the result's text. `announce`: `"before"`, `"after"` or `"never"`. `again: true`: says `whenPending` and calls `wait_for_call`, while pending. `giveUp: true`: hangs up once the gate `giveUp` opens |
//! | `{"gate": "name"}` | Waits until that file exists in the working folder. `deaf: true` ignores `session/cancel` |
//! | `{"beside": […]}` | Plays those steps beside the rest |
//! | `{"later": […]}` | Plays those steps after the prompt has been answered |
//! | `{"exit": 3, "stderr": "…"}` | Dies |
//! | `{"spawn": true}` | Starts a child that would run for an hour, and says both process ids |
//! | `{"stop": "reason"}` | Ends the prompt so |
//!
//! It has the commands `review` and `new`, and the options `mode` (`ask`, `code`), `model` (`small`, `large`) and
//! `fast`. It answers `_sidelight/press` by posting what it got. It writes every message that it gets to
//! `acp-heard.jsonl` in its working folder. While `signed-out` exists there it wants a sign-in, and while `broken`
//! does it dies at once. While `untrusted` does it refuses to change an option.
//!
//! Flags: `--load` (no `session/resume`), `--forget` (neither), `--older-options` (`modes` and `models`), `--stdio-mcp`.

mod peer;
mod steps;

use std::{io::Write, path::Path, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader, stdin},
    sync::Notify,
};

use self::peer::Peer;

const HEARD: &str = "acp-heard.jsonl";

type Answer = Result<Value, (i32, &'static str)>;

#[derive(Default)]
struct Agent {
    peer: Peer,
    flags: Vec<String>,
    /// The host's entry in `mcpServers`.
    server: Mutex<Value>,
    values: Mutex<Value>,
    cancelled: Notify,
}

pub async fn run_acp_agent() {
    if Path::new("broken").exists() {
        eprintln!("the agent is broken");
        std::process::exit(2);
    }
    println!("A wrapper script says hello.");
    let values = Mutex::new(json!({"mode": "ask", "model": "small", "fast": false}));
    let agent = Arc::new(Agent { flags: std::env::args().collect(), values, ..Agent::default() });
    let mut lines = BufReader::new(stdin()).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        let heard = std::fs::File::options().create(true).append(true).open(HEARD);
        heard.and_then(|mut heard| heard.write_all(format!("{line}\n").as_bytes())).expect("the folder is writable");
        let message: Value = serde_json::from_str(&line).expect("the host writes JSON");
        match message["method"].as_str().map(str::to_owned) {
            None => agent.peer.take_answer(message),
            Some(method) if method == "session/cancel" => agent.cancelled.notify_waiters(),
            Some(method) => drop(tokio::spawn(agent.clone().handle(method, message))),
        }
    }
}

impl Agent {
    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    async fn handle(self: Arc<Self>, method: String, message: Value) {
        let params = &message["params"];
        let mut later = Vec::new();
        let answer = match method.as_str() {
            "initialize" => Ok(self.greeting()),
            "authenticate" => {
                std::fs::remove_file("signed-out").map(|()| json!({})).map_err(|_| (-32603, "Signed in already"))
            }
            _ if Path::new("signed-out").exists() => Err((-32000, "Authentication required")),
            "session/new" | "session/resume" | "session/load" => {
                let answer = self.open(&method, params).await;
                later.extend((method == "session/load").then(|| json!({"text": "An old reply, after the answer."})));
                answer
            }
            "session/prompt" => self.prompt(params, &mut later).await,
            "session/set_config_option" if Path::new("untrusted").exists() => Err((-32603, "Not in this folder")),
            "session/set_config_option" => {
                Ok(self.set(params["configId"].as_str().unwrap_or_default(), &params["value"]))
            }
            "session/set_mode" => Ok(self.set("mode", &params["modeId"])).map(|_| json!({})),
            "session/set_model" => Ok(self.set("model", &params["modelId"])).map(|_| json!({})),
            "_sidelight/press" if params["action"] != "unhandled" => {
                self.peer.request("_sidelight/post", json!({"text": format!("Pressed: {}", params["data"])})).await;
                Ok(json!({}))
            }
            _ => Err((-32601, "Method not found")),
        };
        self.peer.respond(&message["id"], answer);
        self.play(&later, &mut Vec::new()).await;
    }

    fn greeting(&self) -> Value {
        let resume = (!self.has("--load") && !self.has("--forget")).then(|| json!({}));
        json!({
            "protocolVersion": 1,
            "agentInfo": {"name": "test-acp-agent", "version": "1"},
            "agentCapabilities": {
                "promptCapabilities": {"image": self.has("--images")},
                "loadSession": !self.has("--forget"),
                "sessionCapabilities": {"resume": resume},
                "mcpCapabilities": {"http": !self.has("--stdio-mcp")},
            },
            "authMethods": [
                {"id": "key", "name": "Use a key"},
                {"id": "login", "name": "Log in", "type": "terminal", "args": ["--login"]},
            ],
        })
    }

    /// Its commands come before its answer, and a replay on both sides of that.
    async fn open(&self, method: &str, params: &Value) -> Answer {
        *self.server.lock() = params["mcpServers"][0].clone();
        self.mcp("tools/list", json!({})).await;
        let review = json!({"name": "review", "description": "Review the changes", "input": {"hint": "[branch]"}});
        let commands = json!([review, {"name": "NEW", "description": "The agent's own new"}]);
        self.update(json!({"sessionUpdate": "available_commands_update", "availableCommands": commands}));
        if method == "session/load" {
            self.say("An old reply.");
            self.update(json!({"sessionUpdate": "tool_call", "toolCallId": "old", "title": "An old call"}));
        }
        let mut answer = self.options();
        answer["sessionId"] = format!("session-{}", std::process::id()).into();
        Ok(answer)
    }

    async fn prompt(self: &Arc<Self>, params: &Value, later: &mut Vec<Value>) -> Answer {
        let blocks = params["prompt"].as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
        let echo = || vec![json!({"text": format!("You said: {}", blocks.clone().collect::<String>())})];
        let script: Vec<Value> = blocks.clone().find_map(|text| serde_json::from_str(text).ok()).unwrap_or_else(echo);
        Ok(json!({"stopReason": self.play(&script, later).await, "usage": {"inputTokens": 7, "outputTokens": 3}}))
    }

    fn set(&self, id: &str, value: &Value) -> Value {
        self.values.lock()[id] = value.clone();
        self.options()
    }

    fn options(&self) -> Value {
        let values = self.values.lock();
        let choices =
            |key: &str, ids: [&str; 2]| ids.map(|id| json!({key: id, "name": id[..1].to_uppercase() + &id[1..]}));
        let (modes, models) = (["ask", "code"], ["small", "large"]);
        if self.has("--older-options") {
            return json!({
                "modes": {"currentModeId": values["mode"], "availableModes": choices("id", modes)},
                "models": {"currentModelId": values["model"], "availableModels": choices("modelId", models)},
            });
        }
        let grouped = json!([{"group": "all", "name": "All", "options": choices("value", models)}]);
        json!({"configOptions": [
            {"id": "mode", "name": "Mode", "category": "mode", "type": "select", "currentValue": values["mode"], "options": choices("value", modes)},
            {"id": "model", "name": "Model", "category": "model", "type": "select", "currentValue": values["model"], "options": grouped},
            {"id": "fast", "name": "Fast", "type": "boolean", "currentValue": values["fast"]},
        ]})
    }

    fn say(&self, text: &str) {
        self.update(json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}));
    }

    fn update(&self, update: Value) {
        self.peer.notify("session/update", json!({"sessionId": "any", "update": update}));
    }
}
