//! One task, from its first step to its last.

use sidelight_protocol::{BrowserCode, CallState, Device, StepOutcome};
use sidelight_threads::{Call, Hold, clip};
use tokio::sync::OnceCell;

use super::{
    BrowserTool,
    language::{Task, title},
    report::{Failure, StepResult},
};

const TEXT_CHARS: usize = 20_000;
/// A page can redirect from one ungranted site to the next.
const GRANTS_PER_STEP: usize = 5;

pub(super) struct Run<'a> {
    pub tool: &'a BrowserTool,
    pub call: &'a Call,
    pub task: &'a Task,
    pub device: Device,
    /// Taken once the device has passed its checks, and kept once the device has a step.
    pub price: OnceCell<Option<Hold>>,
}

impl Run<'_> {
    /// Stops at the first step that fails. What the steps before it gave is in `results`.
    pub async fn all_steps(&self, results: &mut Vec<StepResult>) -> Result<(), Failure> {
        let _session = self.tool.devices.links.session(&self.device.id);
        self.call.plan_steps(&self.device.name, self.task.steps.iter().map(|step| title(step, None)))?;
        // A thread has one tab, so its tasks take turns.
        self.call.after_earlier_calls().await;
        for index in 0..self.task.steps.len() {
            let result = self.step(index).await.inspect_err(|failure| {
                // The turn may be ending.
                let _ = self
                    .call
                    .change_step(index, |step| (step.state, step.problem) = (failure.state, Some(failure.problem())));
            })?;
            let screenshot = match &result.screenshot {
                Some(data) => self.call.keep(data).await.ok(),
                None => None,
            };
            let site = result.site.clone();
            results.push(result);
            let _ = self.call.change_step(index, |step| {
                (step.state, step.screenshot, step.site) = (CallState::Done, screenshot, step.site.take().or(site));
            });
        }
        Ok(())
    }

    async fn step(&self, index: usize) -> Result<StepResult, Failure> {
        let changes = self.task.steps[index].changes_something();
        for _ in 0..=GRANTS_PER_STEP {
            return match self.deliver(index, None).await? {
                StepOutcome::NeedsGrant { origin } => {
                    self.await_grant(index, &self.origin_of(&origin)?).await?;
                    continue;
                }
                StepOutcome::Inspected { target } if changes => {
                    self.decide(index, &target).await?;
                    self.result_of(self.deliver(index, Some(target.binding)).await?, true)
                }
                StepOutcome::Done { .. } if changes => Err(out_of_turn().ending_as(CallState::Unknown)),
                outcome => self.result_of(outcome, false),
            };
        }
        Err(Failure::new(BrowserCode::HostPermissionRequired, "The page keeps moving to sites that are not granted."))
    }

    /// Of an address that the extension reports, which is judged like one that the agent gives.
    pub(super) fn origin_of(&self, address: &str) -> Result<String, Failure> {
        let url = self.tool.off_limits.admit(address).map_err(|why| Failure::new(BrowserCode::HostNotAllowed, why))?;
        Ok(url.origin().ascii_serialization())
    }

    fn result_of(&self, outcome: StepOutcome, was_bound: bool) -> Result<StepResult, Failure> {
        match outcome {
            StepOutcome::Done { text, screenshot, active_url } => Ok(StepResult {
                text: clip(&text, TEXT_CHARS).to_owned(),
                screenshot,
                site: active_url.and_then(|url| self.origin_of(&url).ok()),
            }),
            StepOutcome::Failed { code, message, may_have_run } => {
                let state = if may_have_run && was_bound { CallState::Unknown } else { CallState::Failed };
                Err(Failure { code, message: clip(&message, 2000).to_owned(), state, is_foreign: true })
            }
            StepOutcome::NeedsGrant { .. } => Err(Failure::new(
                BrowserCode::HostPermissionRequired,
                "The site's grant ended before the step could run.",
            )),
            StepOutcome::Inspected { .. } => Err(out_of_turn()),
        }
    }
}

fn out_of_turn() -> Failure {
    Failure::new(BrowserCode::ExecutionError, "The extension's answer does not fit the step. It may need an update.")
}
