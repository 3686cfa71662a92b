//! Getting one step to a device: store it, wake the device, deliver it once, and wait.

use std::time::Duration;

use futures::future::OptionFuture;
use sidelight_gateway::BUILT_IN_SOURCE;
use sidelight_outbound::{PushError, Reach, Subscription};
use sidelight_protocol::{BrowserCode, BrowserStep, BrowserTask, CallState, PushTarget, StepOutcome};
use sidelight_store::{StoredDevice, new_id, now, patiently};
use sidelight_threads::{Hold, Resource};
use tokio::time::timeout;

use super::{report::Failure, run::Run, tool::NAME};

const WAKE: &[u8] = br#"{"type":"wake"}"#;

impl Run<'_> {
    /// With no `binding`, a changing step is only inspected.
    pub(super) async fn deliver(&self, index: usize, binding: Option<String>) -> Result<StepOutcome, Failure> {
        let (store, limits) = (&self.tool.devices.store, &self.tool.limits);
        let task = BrowserTask {
            id: new_id("task"),
            thread_id: self.call.thread_id().to_owned(),
            summary: self.task.short_summary(),
            step: self.task.steps[index].clone(),
            binding,
            time_left_ms: limits.browser_step_seconds * 1000,
            off_limits: self.tool.off_limits.rules(),
        };
        let (id, device) = (task.id.clone(), self.usable_device().await?);
        self.price.get_or_try_init(async || self.call.charge(&format!("{BUILT_IN_SOURCE}.{NAME}")).await).await?;
        let wake_by = now() + limits.browser_wake_seconds as i64 * 1000;
        patiently(|| store.put_browser_task(&task, self.call.id(), &device.id, wake_by)).await?;
        let outcome = self.wake_and_run(index, &device, task).await;
        // Its deadline ends it otherwise.
        let _ = store.delete_browser_task(&id).await;
        outcome
    }

    async fn wake_and_run(
        &self,
        index: usize,
        device: &StoredDevice,
        task: BrowserTask,
    ) -> Result<StepOutcome, Failure> {
        let (devices, seconds) = (&self.tool.devices, self.tool.limits.browser_step_seconds);
        if !devices.links.is_connected(&device.id) {
            self.wake(device).await?;
            // It may have been paused while it was away.
            self.usable_device().await?;
        }
        let lost = || offline(format!("The browser \"{}\" lost its connection.", device.settings.name));
        if !devices.store.claim_browser_task(&task.id, now() + task.time_left_ms as i64).await? {
            return Err(lost());
        }
        if !task.step.changes_something() {
            self.call.begin_step(index).await?;
        }
        let has_effect =
            task.binding.is_some() || matches!(task.step, BrowserStep::OpenTab { .. } | BrowserStep::Navigate { .. });
        let state = if has_effect { CallState::Unknown } else { CallState::Failed };
        let unused_price = self.price.get().into_iter().flatten().find(|hold| !hold.is_confirmed());
        if let Some(hold) = unused_price {
            hold.confirm().await?;
        }
        match timeout(Duration::from_secs(seconds), devices.links.run(&device.id, task)).await {
            Ok(Some(outcome)) => Ok(outcome),
            Ok(None) => {
                OptionFuture::from(unused_price.map(Hold::refund)).await;
                Err(lost())
            }
            Err(_) if !devices.links.is_connected(&device.id) => Err(lost().ending_as(state)),
            Err(_) => {
                let late = format!(
                    "The step did not end within {seconds} seconds (limits.browser_step_seconds), and was stopped."
                );
                Err(Failure::new(BrowserCode::ExecutionTimeout, late).ending_as(state))
            }
        }
    }

    /// Read anew for each step, so that pausing or unpairing ends a task.
    pub(super) async fn usable_device(&self) -> Result<StoredDevice, Failure> {
        let devices = patiently(|| self.tool.devices.store.devices(self.call.owner())).await?;
        let name = &self.device.name;
        match devices.into_iter().find(|device| device.id == self.device.id) {
            None => Err(Failure::new(BrowserCode::NotPaired, format!("The browser \"{name}\" has been unpaired."))),
            Some(device) if device.settings.paused => Err(Failure::new(
                BrowserCode::ExtensionPaused,
                format!("The user has paused the extension in \"{name}\". Only they can resume it, in its side panel."),
            )),
            Some(device) => Ok(device),
        }
    }

    async fn wake(&self, device: &StoredDevice) -> Result<(), Failure> {
        let (name, seconds) = (&device.settings.name, self.tool.limits.browser_wake_seconds);
        let patience = Duration::from_secs(seconds);
        let push = async {
            if let Some(target) = &device.settings.push {
                self.push(device, target, patience).await?;
            }
            std::future::pending().await
        };
        let woken = async {
            tokio::select! {
                failed = push => failed,
                () = self.tool.devices.links.connected(&device.id) => Ok(()),
            }
        };
        let what = if device.settings.push.is_some() {
            "is asleep, and did not wake"
        } else {
            "is offline, and did not connect"
        };
        timeout(patience, woken).await.unwrap_or_else(|_| {
            Err(offline(format!(
                "The browser \"{name}\" {what} within {seconds} seconds (limits.browser_wake_seconds). It may be closed, \
                 or its computer off."
            )))
        })
    }

    async fn push(&self, device: &StoredDevice, target: &PushTarget, lifetime: Duration) -> Result<(), Failure> {
        let devices = &self.tool.devices;
        let pusher = devices.pusher().await?;
        // A firm may run a push service of its own.
        let reach = if devices.rules.permits(&device.owner, Resource::PrivateNetworks) {
            Reach::OwnNetworks
        } else {
            Reach::Public
        };
        let push = async {
            pusher
                .push(&Subscription::new(&target.endpoint, &target.p256dh, &target.auth)?, reach, WAKE, lifetime)
                .await
        };
        let Err(error) = push.await else { return Ok(()) };
        if error == PushError::Gone {
            devices.store.forget_push(&device.id).await?;
            devices.announce(&device.owner);
        }
        let name = &device.settings.name;
        Err(offline(format!(
            "The browser \"{name}\" is asleep, and could not be woken: {error}. Opening its side panel connects it."
        )))
    }
}

fn offline(message: String) -> Failure {
    Failure::new(BrowserCode::ExtensionOffline, message)
}
