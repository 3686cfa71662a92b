//! One turn: a prompt, and all that the agent says until it answers that.

use std::time::Duration;

use serde_json::{Value, json};
use sidelight_protocol::{Problem, Usage};
use sidelight_threads::{Media, Turn};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{catch_up, known::Memory, link::Failure, listener::Stage, session::InUse, sign_in};

/// An agent that goes on for longer than this after Stop is ended.
const CANCEL_DEADLINE: Duration = Duration::from_secs(5);

impl InUse {
    pub async fn answer(self, turn: Turn) -> Result<(), Problem> {
        let stopped = CancellationToken::new();
        self.lease.loans.begin_turn(stopped.clone());
        let if_dropped = stopped.drop_guard();
        let answered = self.converse(&turn).await;
        if_dropped.disarm();
        if answered.as_ref().is_err_and(|problem| problem.code == sign_in::CODE) {
            // The next try gets a new process, which reads its login afresh.
            self.ending.cancel();
            self.offer_sign_in().await;
        }
        answered
    }

    async fn converse(&self, turn: &Turn) -> Result<(), Problem> {
        let session_id = self.open().await?;
        let (Memory { told, instructions: known, .. }, tools) =
            (Memory::recall(&self.thread).await?, turn.tools().await);
        let mut prompt =
            catch_up::prompt(&turn.history().await?, told, turn.introduction(), || self.lease.loans.news(&tools));
        let instructions = if prompt.is_command { known.clone() } else { turn.instructions().await? };
        prompt.blocks.extend((instructions != known).then(|| catch_up::instructions(instructions.as_deref())));
        let able = &self.greet().await?["agentCapabilities"]["promptCapabilities"];
        let media = prompt.media.iter().map(|media| media_block(media, able, turn));
        let blocks = media.chain(prompt.blocks.iter().map(|text| text_block(text))).collect();
        if prompt.retells && told == 0 {
            turn.notice("The agent has a new session, and was given the thread so far as text.");
        }
        // Before it is sent: after a crash, the agent may well have heard it.
        self.save(|memory| (memory.told, memory.instructions) = (prompt.told, instructions)).await?;
        let mut answered = self.prompt(turn, &session_id, blocks).await;
        if answered.as_ref().is_err_and(|problem| problem.code == sign_in::CODE) {
            self.save(|memory| (memory.told, memory.instructions) = (told, known)).await?;
        }
        // The agent may give up on a slow approval, and end its turn. The person can still answer, so ours goes on.
        while answered.is_ok() {
            let late = tokio::select! {
                late = self.lease.loans.collect() => late,
                () = self.ending.cancelled() => return Err(self.explain(Failure::Gone).await),
            };
            if late.is_empty() {
                break;
            }
            turn.end_step(None);
            answered = self.prompt(turn, &session_id, vec![text_block(&catch_up::late_results(&late))]).await;
        }
        self.save(|_| ()).await?;
        answered
    }

    /// Dropping the future cancels the prompt.
    async fn prompt(&self, turn: &Turn, session_id: &str, blocks: Vec<Value>) -> Result<(), Problem> {
        let prompting = self.prompting.clone().lock_owned().await;
        let stop = CancellationToken::new();
        let _stop_on_drop = stop.clone().drop_guard();
        let (session, session_id, stopped) = (self.clone(), session_id.to_owned(), turn.clone());
        *self.stage.lock() = Stage::Prompted { turn: turn.clone(), stop: stop.clone() };
        let answer = tokio::spawn(async move {
            let answer = session.request("session/prompt", json!({"sessionId": session_id, "prompt": blocks}));
            tokio::pin!(answer);
            let answered = stop.run_until_cancelled(&mut answer).await;
            if answered.is_none() {
                session.link.notify("session/cancel", json!({"sessionId": session_id}));
                match timeout(CANCEL_DEADLINE, answer).await.map(|answer| usage(&answer.ok()?["usage"])) {
                    Ok(Some(usage)) => drop(tokio::spawn(async move { stopped.add_late_usage(usage).await })),
                    Ok(None) => {}
                    Err(_) => session.ending.cancel(),
                }
            }
            *session.stage.lock() = if answered.is_some() { Stage::Between } else { Stage::Deaf };
            drop(prompting);
            answered
        });
        let crashed = || Problem::new("agent_crashed", "The agent's prompt was lost.");
        let answer = answer.await.ok().flatten().ok_or_else(crashed)??;
        usage(&answer["usage"]).into_iter().for_each(|usage| turn.add_usage(usage));
        conclude(answer["stopReason"].as_str().unwrap_or_default())
    }
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn media_block(media: &Media, able: &Value, turn: &Turn) -> Value {
    let Media { name, mime_type, base64, .. } = media;
    match media.is_image() {
        true if able["image"] == true => json!({"type": "image", "mimeType": mime_type, "data": base64}),
        false if able["embeddedContext"] == true => {
            let uri =
                format!("attachment:///{}", url::form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>());
            json!({"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, "blob": base64}})
        }
        _ => {
            turn.notice(&format!("This agent could not take {name}, and answers without it."));
            text_block(&media.withheld())
        }
    }
}

fn usage(said: &Value) -> Option<Usage> {
    let [read, written] = ["cachedReadTokens", "cachedWriteTokens"].map(|key| said[key].as_u64().unwrap_or(0));
    let input = said["inputTokens"].as_u64()?.saturating_add(read).saturating_add(written);
    let mut usage = Usage::new(input, said["outputTokens"].as_u64()?);
    (usage.cache_read_tokens, usage.cache_write_tokens) = (read, written);
    Some(usage)
}

/// `cancelled` is no fault: Codex says it after a refused permission.
fn conclude(stop_reason: &str) -> Result<(), Problem> {
    let (code, message) = match stop_reason {
        "max_tokens" => ("output_limit_reached", "The answer was cut off at the model's limit. Ask it to go on."),
        "max_turn_requests" => ("agent_limit_reached", "The agent reached its own limit of steps. Ask it to go on."),
        "refusal" => ("agent_refused", "The agent refused to go on with this request."),
        _ => return Ok(()),
    };
    Err(Problem::new(code, message))
}
