//! `browser_action`.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use sidelight_gateway::{BUILT_IN_SOURCE, NoResult, ToolDefinition, ToolSource};
use sidelight_protocol::{BrowserCode, BrowserStep, CallState, JsonObject, Limits, ToolResult};
use sidelight_store::patiently;
use sidelight_threads::{Call, Scope};

use super::{
    Devices, OffLimits,
    language::{self, Task},
    report::{Failure, StepResult, tell},
    run::Run,
};

pub(super) const NAME: &str = "browser_action";

const NOT_PAIRED: &str = "No browser is paired. The user can add Sidelight's extension in Settings, under Browsers.";

pub struct BrowserTool {
    pub(super) devices: Arc<Devices>,
    pub(super) off_limits: OffLimits,
    pub(super) limits: Limits,
}

impl BrowserTool {
    pub fn new(devices: Arc<Devices>, off_limits: OffLimits, limits: Limits) -> Self {
        Self { devices, off_limits, limits }
    }

    /// Before any step runs or anything is woken. The extension gets each address as it was judged.
    fn admit_addresses(&self, task: &mut Task) -> Result<(), (usize, Failure)> {
        task.steps.iter_mut().enumerate().try_for_each(|(index, step)| {
            match step {
                BrowserStep::OpenTab { url } | BrowserStep::Navigate { url } => {
                    self.off_limits.admit(url).map(|judged| *url = judged.into())
                }
                BrowserStep::FocusTab { host: Some(host), .. } => self.off_limits.admit_host(host),
                _ => Ok(()),
            }
            .map_err(|why| (index, Failure::new(BrowserCode::HostNotAllowed, why)))
        })
    }

    async fn run(&self, task: &Task, call: &Call, results: &mut Vec<StepResult>) -> Result<(), Failure> {
        let device = patiently(|| self.devices.of_thread(call.owner(), call.thread_id())).await?.device;
        let device = device.ok_or_else(|| Failure::new(BrowserCode::NotPaired, NOT_PAIRED))?;
        let run = Run { tool: self, call, task, device, price: Default::default() };
        let ended = run.all_steps(results).await;
        if let Some(hold) = run.price.into_inner().flatten().filter(|hold| !hold.is_confirmed()) {
            hold.refund().await;
        }
        ended
    }
}

static TOOLS: LazyLock<Vec<ToolDefinition>> = LazyLock::new(|| {
    vec![ToolDefinition::new(NAME, "Use your browser", language::DESCRIPTION, language::schema()).charges_itself()]
});

#[async_trait]
impl ToolSource for BrowserTool {
    fn id(&self) -> &str {
        BUILT_IN_SOURCE
    }

    async fn tools(&self, _scope: &Scope) -> Vec<ToolDefinition> {
        TOOLS.clone()
    }

    fn check(&self, _tool: &str, arguments: &JsonObject) -> Result<(), String> {
        Task::read(arguments, &self.limits).map(drop)
    }

    async fn call(&self, _tool: &str, call: &Call) -> Result<ToolResult, NoResult> {
        let mut task = Task::read(call.arguments(), &self.limits).map_err(NoResult::NotRun)?;
        let mut results = Vec::new();
        let failed = match self.admit_addresses(&mut task) {
            // Each wait has a deadline of its own, and the gateway's would lose how far the task had come.
            Ok(()) => {
                call.unclocked(self.run(&task, call, &mut results)).await.err().map(|failure| (results.len(), failure))
            }
            Err(refused) => Some(refused),
        };
        match tell(&task.steps, results, failed) {
            (CallState::Done | CallState::Failed, result) => Ok(result),
            (state, result) => Err(NoResult::Explained(state, Box::new(result))),
        }
    }
}
