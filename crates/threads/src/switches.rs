//! Changes to a thread's switches, which its owner's tabs hear of.

use sidelight_protocol::Switches;
use sidelight_store::patiently;

use crate::{Call, ListChange, LiveThread, Result};

impl LiveThread {
    pub async fn change_switches(&self, changes: &Switches) -> Result<()> {
        patiently(|| self.services.store.change_switches(&self.id, changes)).await?;
        self.services.announce(&self.owner, ListChange::Switched(self.id.clone()));
        Ok(())
    }
}

impl Call {
    pub async fn change_switches(&self, changes: &Switches) -> Result<()> {
        self.thread().change_switches(changes).await
    }
}
