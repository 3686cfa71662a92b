//! One turn of the loop: ask the model, run its calls, and ask again until it makes none.

use std::time::Duration;

use sidelight_protocol::{ContextUse, Problem, Usage};
use sidelight_threads::{Exchange, Media, PastCall, Step, ToolRequest, ToolSpec, Turn};

use super::retry::Retries;
use super::summary::{self, Summariser};
use super::window::{Window, prompt_tokens};
use super::{Builtin, prompt};
use crate::api::{Answer, Call, Cause, Ending, Failure, Fragment, Model, Prompt};
use crate::retelling::with_media;

/// Each such answer may cost the whole output limit, so the turn's call limit comes too late.
const MAX_UNUSABLE_ANSWERS: u32 = 3;
/// What is set aside for an answer where no `max_output_tokens` bounds it.
const ASSUMED_OUTPUT_TOKENS: u32 = 4096;

/// A window counts as full at this share of it, by the service's own count.
const FULL_PERCENT: u64 = 85;

pub struct Conversation<'a> {
    agent: &'a Builtin,
    model: &'a Model,
    turn: Turn,
    history: Vec<Exchange>,
    /// Where in it each of the person's messages begins.
    asked: Vec<usize>,
    tools: Vec<ToolSpec>,
    has_unlisted_tools: bool,
    introduction: Option<String>,
    personal: Option<String>,
    window: Window,
    was_full: bool,
    may_summarise: bool,
}

/// What the person has seen of one answer.
#[derive(Default)]
struct Shown {
    anything: bool,
    /// The host's id of each call, by its number.
    call_ids: Vec<String>,
}

impl<'a> Conversation<'a> {
    pub async fn load(agent: &'a Builtin, model: &'a Model, turn: Turn) -> Result<Self, Problem> {
        let (recent, personal) = tokio::try_join!(turn.recent_history(), turn.instructions())?;
        let skipped = usize::from(recent.summary.is_some());
        let history: Vec<_> =
            recent.summary.as_deref().map(summary::told).into_iter().chain(recent.exchanges).collect();
        let asked = (skipped..history.len()).filter(|at| matches!(history[*at], Exchange::User(_)));
        let asked = asked.map(|at| with_media(&history, at)).collect();
        let mut tools = if agent.uses_tools { turn.tools().await } else { Vec::new() };
        let window = Window::new(model.context_window(), model.options().max_output_tokens);
        let is_full = |(last, size): (ContextUse, u32)| last.used.saturating_mul(100) >= u64::from(size) * FULL_PERCENT;
        let mut conversation = Self {
            has_unlisted_tools: window.trim(&mut tools),
            introduction: turn.introduction().filter(|_| agent.uses_tools),
            was_full: recent.context.zip(model.context_window()).is_some_and(is_full),
            may_summarise: true,
            agent,
            model,
            turn,
            history,
            asked,
            tools,
            personal,
            window,
        };
        conversation.withhold(|_, media| !media.is_image() && !model.reads_scans());
        Ok(conversation)
    }

    pub async fn run(mut self) -> Result<(), Problem> {
        let mut unusable_answers = 0;
        loop {
            let (answer, shown) = self.ask().await?;
            let Answer { text, calls, ending, note, .. } = answer;
            if shown.anything {
                self.turn.end_step(note.clone());
            }
            if calls.is_empty() && !matches!(ending, Ending::MalformedCall) {
                return self.conclude(&text, &ending);
            }

            let is_usable = calls.iter().any(|call| call.arguments.is_ok());
            unusable_answers = if is_usable { 0 } else { unusable_answers + 1 };
            let calls = self.run_calls(calls, &shown.call_ids).await?;
            self.history.push(Exchange::Step(Step::new(text, calls, note)));
            if unusable_answers == MAX_UNUSABLE_ANSWERS {
                return Err(gave_up(&ending));
            }
            if matches!(ending, Ending::MalformedCall) {
                let cause = "The model wrote a tool call that could not be read.";
                self.turn.retrying(unusable_answers + 1, MAX_UNUSABLE_ANSWERS, Duration::ZERO, cause);
                self.history.push(Exchange::User(prompt::MALFORMED_CALL.to_owned()));
            }
        }
    }

    /// A request is repeated only while nothing of its answer has been shown.
    async fn ask(&mut self) -> Result<(Answer, Shown), Problem> {
        let mut retries = Retries::new(self.agent.max_retries);
        loop {
            let mut shown = Shown::default();
            let (system, start) = self.fit().await?;
            let history = &self.history[start..];
            let most_output = self.model.options().max_output_tokens.unwrap_or(ASSUMED_OUTPUT_TOKENS);
            self.turn
                .reserve(Usage::new(prompt_tokens(&system, &self.tools, history) as u64, most_output.into()))
                .await?;
            let answer = self.stream(&system, history, &mut shown).await;
            self.turn.settle().await;
            let failure = match answer {
                Ok(answer) => return Ok((answer, shown)),
                Err(failure) if shown.anything => return Err(failure.into()),
                Err(failure) => failure,
            };
            // One bad picture long ago must not cost every new one.
            let newest = self.asked.last().copied().unwrap_or(0);
            if failure.blames_media() && (self.withhold(|at, _| at < newest) || self.withhold(|_, _| true)) {
                continue;
            }
            match failure.cause {
                Cause::Transient(asked_for) => retries.wait(&self.turn, failure, asked_for).await?,
                Cause::PromptTooLong if self.window.shrink(&self.history, start) => {
                    retries.wait(&self.turn, failure, Some(Duration::ZERO)).await?;
                }
                Cause::ToolsUnsupported if !self.tools.is_empty() => {
                    self.turn.notice("This model cannot call tools, so it cannot show views.");
                    self.tools.clear();
                }
                _ => return Err(failure.into()),
            }
        }
    }

    /// Puts words in the place of the pictures and scans that the model cannot take. False if there were none.
    fn withhold(&mut self, which: impl Fn(usize, &Media) -> bool) -> bool {
        let mut has_changed = false;
        for (at, exchange) in self.history.iter_mut().enumerate() {
            let Exchange::Media(media) = exchange else { continue };
            if which(at, media) {
                if self.asked.last().is_some_and(|newest| at >= *newest) {
                    self.turn.notice(&format!("This model could not take {}, and answers without it.", media.name));
                }
                (*exchange, has_changed) = (Exchange::User(media.withheld()), true);
            }
        }
        has_changed
    }

    /// Replaces the older turns with a summary, if there are any and the model writes one.
    async fn summarise(&mut self, system: &str) {
        let wanted = self.window.start_beside_summary(system, &self.tools, &self.history);
        let first_kept = self.asked.partition_point(|at| *at < wanted).min(self.asked.len().saturating_sub(1));
        if first_kept == 0 {
            return;
        }
        let (cut, window_tokens) = (self.asked[first_kept], self.window.tokens(&self.history));
        let summariser =
            Summariser { model: self.model, turn: &self.turn, max_retries: self.agent.max_retries, window_tokens };
        let written = async {
            let failed = |problem: &Problem| {
                self.turn.notice(&format!("Older turns could not be summarised. {}", problem.message))
            };
            summariser.sum_up(&self.history[..cut]).await.inspect_err(failed).ok()
        };
        let Some(text) = self.turn.summarise(self.asked.len() - first_kept, written).await else {
            return self.may_summarise = false;
        };
        self.history.splice(..cut, [summary::told(&text)]);
        self.asked = self.asked[first_kept..].iter().map(|at| at - cut + 1).collect();
        self.window.reset();
    }

    /// The system prompt, and where the history that fits beside it starts.
    async fn fit(&mut self) -> Result<(String, usize), Problem> {
        let mut system = prompt::system(&self.tools, self.introduction.as_deref(), self.agent.instructions.as_deref());
        if self.has_unlisted_tools && !self.tools.is_empty() {
            system += prompt::SOME_TOOLS_UNLISTED;
        }
        system.extend(self.personal.iter().flat_map(|personal| [prompt::PERSONAL, personal]));
        let mut start = self.window.start(&system, &self.tools, &self.history)?;
        if (std::mem::take(&mut self.was_full) || start > 0) && self.may_summarise {
            // Boxed: it is rare, and inline it nests futures deeper than an optimised build allows.
            Box::pin(self.summarise(&system)).await;
            start = self.window.start(&system, &self.tools, &self.history)?;
        }
        if start > 0 {
            system += prompt::HISTORY_CUT;
            self.turn.notice("The start of this thread no longer fits the model's context window, and was left out.");
        }
        Ok((system, start))
    }

    async fn stream(&self, system: &str, history: &[Exchange], shown: &mut Shown) -> Result<Answer, Failure> {
        let turn = &self.turn;
        let prompt = Prompt { thread_id: turn.thread_id(), system, tools: &self.tools, history };
        let watched = turn.clone();
        let mut stream = self.model.stream(&prompt, move || watched.still_working())?;
        while let Some(fragment) = stream.next().await? {
            shown.anything = true;
            match fragment {
                Fragment::Text(text) => turn.text(&text).await,
                Fragment::Reasoning(text) => turn.reasoning(&text).await,
                Fragment::CallStarted { name } => shown.call_ids.push(turn.start_call(&name)),
                Fragment::Arguments { call, json } => turn.call_arguments(&shown.call_ids[call], &json).await,
            }
        }
        let answer = stream.finish().await?;
        turn.add_usage(answer.usage);
        if let Some(size) = self.model.context_window() {
            // Some servers report no usage.
            let estimate = || (prompt_tokens(system, &self.tools, history) + answer.text.len() / 4) as u64;
            let reported =
                Some(answer.usage.input_tokens.saturating_add(answer.usage.output_tokens)).filter(|it| *it > 0);
            turn.report_context(reported.unwrap_or_else(estimate), size.into());
        }
        match answer.ending {
            Ending::Failed(failure) => Err(failure),
            _ => Ok(answer),
        }
    }

    async fn run_calls(&self, calls: Vec<Call>, ids: &[String]) -> Result<Vec<PastCall>, Problem> {
        let request = |call: &Call| ToolRequest::new(&ids[call.number], &call.name, call.arguments.clone());
        let results = self.turn.call_tools(calls.iter().map(request).collect()).await?;
        let past = |(call, result): (Call, _)| {
            PastCall::new(&ids[call.number], call.name, call.arguments.unwrap_or_default(), result)
        };
        Ok(calls.into_iter().zip(results).map(past).collect())
    }

    fn conclude(&self, text: &str, ending: &Ending) -> Result<(), Problem> {
        // After a view, a model may well have nothing to add.
        let follows_calls = matches!(self.history.last(), Some(Exchange::Step(_)));
        match ending {
            Ending::OutputLimit => Err(Problem::new(
                "output_limit_reached",
                "The answer was cut off at the model's output limit. Ask it to go on, or raise `max_output_tokens`.",
            )),
            _ if text.trim().is_empty() && !follows_calls => {
                Err(Problem::new("model_answer_empty", "The model ended without an answer. Try again."))
            }
            _ => Ok(()),
        }
    }
}

fn gave_up(ending: &Ending) -> Problem {
    let (code, fault, advice) = match ending {
        Ending::OutputLimit => ("output_limit_reached", "cut off", "Ask for less, or raise `max_output_tokens`."),
        _ => ("model_calls_malformed", "malformed", "Try again, or pick a stronger model."),
    };
    Problem::new(code, format!("The model's tool calls were {fault} {MAX_UNUSABLE_ANSWERS} times in a row. {advice}"))
}
