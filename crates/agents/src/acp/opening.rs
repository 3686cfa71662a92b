//! From a process to a session that is ready for a prompt: the same one as before, if the agent still has it.

use std::{sync::atomic::Ordering, time::Duration};

use serde_json::{Value, json};
use sidelight_gateway::SERVER_NAME;
use sidelight_protocol::{Command, OptionChange, OptionValue, Problem};
use sidelight_threads::{Press, Pressed};
use tokio::time::timeout;

use super::{
    BRIDGE_COMMAND, BRIDGE_TOKEN, BRIDGE_URL,
    known::Memory,
    link::{Failure, SIGN_IN_FIRST, UNKNOWN_METHOD},
    session::{InUse, Session},
};

/// `npx` may have to download the agent first.
const OPENING_DEADLINE: Duration = Duration::from_secs(180);
/// Some agents answer `session/load` before they have finished their replay, and nothing marks its end.
const REPLAY_QUIET: Duration = Duration::from_millis(500);
const LONGEST_LATE_REPLAY: Duration = Duration::from_secs(20);
/// Agents send their commands just after a session opens, or never.
const COMMANDS_GRACE: Duration = Duration::from_secs(2);

impl InUse {
    /// Returns the session's id. Opening goes on if this future is dropped, so that no session is left half open.
    pub async fn open(&self) -> Result<String, Problem> {
        let session = self.clone();
        let opening = tokio::spawn(async move {
            let mut id = session.opening.lock().await;
            if let Some(id) = &*id {
                return Ok(id.clone());
            }
            let opened = timeout(OPENING_DEADLINE, session.open_anew()).await.unwrap_or_else(|_| Err(session.silent()));
            match &opened {
                Ok(opened) => *id = Some(opened.clone()),
                // The next try gets a new process, which reads its login and settings afresh.
                Err(_) => session.ending.cancel(),
            }
            session.is_open.store(opened.is_ok(), Ordering::SeqCst);
            drop(id);
            opened.inspect(|_| session.thread.changed())
        });
        opening.await.unwrap_or_else(|_| Err(Problem::new("agent_crashed", "The agent's session did not open.")))
    }

    pub async fn commands(&self) -> Result<Vec<Command>, Problem> {
        let was_open = self.is_open.load(Ordering::SeqCst);
        self.open().await?;
        if !was_open {
            let _ = timeout(COMMANDS_GRACE, self.known.subscribe().wait_for(|known| known.commands.is_some()))
                .await
                .map(drop);
        }
        self.save(|_| ()).await?;
        Ok(self.known.borrow().commands.clone().unwrap_or_default())
    }

    pub async fn press(&self, Press { block_id, label, action, data, .. }: Press) -> Result<Pressed, Problem> {
        let params =
            json!({"sessionId": self.open().await?, "id": block_id, "label": label, "action": action, "data": data});
        match self.link.request("_sidelight/press", params).await {
            Ok(answer) if answer["handled"] != false => Ok(Pressed::Handled),
            Ok(_) | Err(Failure::Refused { code: UNKNOWN_METHOD, .. }) => Ok(Pressed::NotHandled),
            Err(failure) => Err(self.explain(failure).await),
        }
    }
}

impl Session {
    pub async fn greet(&self) -> Result<&Value, Problem> {
        let greet = || async {
            let capabilities = json!({
                "auth": {"terminal": true},
                "elicitation": {"form": {}, "url": {}},
                "session": {"notices": {}, "compaction": {}, "configOptions": {"boolean": {}}},
                "_meta": {"sidelight": {"version": 1}},
            });
            let client = json!({"name": SERVER_NAME, "title": "Sidelight", "version": env!("CARGO_PKG_VERSION")});
            let params = json!({"protocolVersion": 1, "clientInfo": client, "clientCapabilities": capabilities});
            self.request("initialize", params).await
        };
        self.greeting.get_or_try_init(greet).await
    }

    pub async fn set_option(&self, session_id: &str, change: &OptionChange) -> Result<(), Problem> {
        let (method, params) = self.known.borrow().request_for(session_id, change);
        let answer = self.request(method, params).await?;
        self.change_known(|known| {
            known.option(&change.id).into_iter().for_each(|option| option.value = change.value.clone());
            known.learn(&answer);
        });
        Ok(())
    }

    async fn open_anew(&self) -> Result<String, Problem> {
        let able = &self.greet().await?["agentCapabilities"];
        let memory = Memory::recall(&self.thread).await?;
        let mut params = json!({"cwd": self.folder, "mcpServers": [self.host_server(able)]});
        let is_current = (&memory.folder, memory.rewound_at) == (&self.folder, self.rewound_at);
        let earlier = memory.session_id.clone().filter(|_| is_current && memory.told > 0);
        let (id, told) = match self.reopen(earlier, able, params.clone()).await? {
            Some(id) => (id, memory.told),
            None => {
                let answer = self.request("session/new", params.take()).await?;
                self.learn(&answer);
                let no_id = || Problem::new("agent_failed", format!("{} gave its session no id.", self.settings.name));
                (answer["sessionId"].as_str().ok_or_else(no_id)?.to_owned(), 0)
            }
        };
        self.restore_options(&id, &memory).await?;
        self.change_known(|known| {
            known.controls.context =
                known.controls.context.take().or(memory.known.controls.context.filter(|_| told > 0));
        });
        self.save(|memory| {
            (memory.session_id, memory.folder, memory.told) = (Some(id.clone()), self.folder.clone(), told);
            (memory.rewound_at, memory.instructions) =
                (self.rewound_at, memory.instructions.take().filter(|_| told > 0));
        })
        .await?;
        Ok(id)
    }

    /// What is replayed is dropped, as is any other text between turns by then: the thread is the transcript.
    async fn reopen(&self, id: Option<String>, able: &Value, mut params: Value) -> Result<Option<String>, Problem> {
        let Some(id) = id else { return Ok(None) };
        params["sessionId"] = id.as_str().into();
        let ways = [
            ("session/resume", able["sessionCapabilities"]["resume"].is_object()),
            ("session/load", able["loadSession"] == true),
        ];
        for (method, _) in ways.into_iter().filter(|(_, is_offered)| *is_offered) {
            match self.link.request(method, params.clone()).await {
                Ok(answer) => {
                    self.learn(&answer);
                    if method == "session/load" {
                        let mut heard = self.heard.subscribe();
                        let quiet = async { while timeout(REPLAY_QUIET, heard.changed()).await.is_ok() {} };
                        let _ = timeout(LONGEST_LATE_REPLAY, quiet).await;
                    }
                    return Ok(Some(id));
                }
                Err(failure @ (Failure::Gone | Failure::Refused { code: SIGN_IN_FIRST, .. })) => {
                    return Err(self.explain(failure).await);
                }
                Err(failure) => tracing::info!(?failure, method, "an agent did not reopen its session"),
            }
        }
        Ok(None)
    }

    /// As the thread last had them, or else as configured. A configured one that cannot be set is an error, since it
    /// may be the mode in which the agent asks first.
    async fn restore_options(&self, session_id: &str, memory: &Memory) -> Result<(), Problem> {
        let kept = memory.known.controls.options.iter().map(|option| (&option.id, &option.value, false));
        let configured = self.settings.options.iter().map(|(id, value)| (id, value, true));
        let mut settled: Vec<&String> = Vec::new();
        for (id, value, is_configured) in kept.chain(configured) {
            let option = self.known.borrow().clone().option(id).cloned().filter(|option| option.accepts(value));
            match option {
                _ if settled.contains(&id) => continue,
                Some(option) if option.value == *value => {}
                Some(_) => {
                    match self.set_option(session_id, &OptionChange { id: id.clone(), value: value.clone() }).await {
                        // An agent may list a mode that it allows only in some folders.
                        Err(refusal) if !is_configured && refusal.code == "agent_failed" => continue,
                        set => set?,
                    }
                }
                None if is_configured => return Err(self.no_such_option(id, value)),
                None => continue,
            }
            settled.push(id);
        }
        Ok(())
    }

    fn no_such_option(&self, id: &str, value: &OptionValue) -> Problem {
        let mut known = self.known.borrow().clone();
        let offered: Vec<String> = match known.option(id) {
            Some(option) => {
                option.choices.iter().take(20).map(|choice| format!("{id} = {}", json!(choice.value))).collect()
            }
            None => known.controls.options.iter().map(|option| option.id.clone()).collect(),
        };
        let (name, offered) =
            (&self.settings.name, if offered.is_empty() { "none".into() } else { offered.join(", ") });
        let message = format!(
            "{name} does not offer {id} = {}. It offers: {offered}. Change `options` in the configuration file.",
            json!(value)
        );
        Problem::new("agent_option_unknown", message)
    }

    /// Every agent must take a server on standard input and output; most also take one over HTTP.
    fn host_server(&self, able: &Value) -> Value {
        let (url, token) = (&self.lease.url, &self.lease.token);
        if able["mcpCapabilities"]["http"] == true {
            let headers = json!([{"name": "Authorization", "value": format!("Bearer {token}")}]);
            return json!({"type": "http", "name": SERVER_NAME, "url": url, "headers": headers});
        }
        let env = json!([{"name": BRIDGE_URL, "value": url}, {"name": BRIDGE_TOKEN, "value": token}]);
        let program = std::env::current_exe().unwrap_or_default();
        json!({"name": SERVER_NAME, "command": program.to_string_lossy(), "args": [BRIDGE_COMMAND], "env": env})
    }

    fn silent(&self) -> Problem {
        let (name, seconds) = (&self.settings.name, OPENING_DEADLINE.as_secs());
        let message = format!(
            "{name} opened no session within {seconds} seconds. Check that its `args` start it in ACP mode.{}",
            self.stderr()
        );
        Problem::new("agent_timed_out", message)
    }
}
