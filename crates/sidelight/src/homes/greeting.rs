//! How a line begins. Nothing is sent on it until the home has accepted, so a request that finds a dead or a former
//! home can be tried again without running twice.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};

use super::{Homes, Visit};
use crate::auth::Person;

const ACCEPTED: u8 = 1;

/// What the instance that took the request has checked. The home believes it, since mail is sealed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Greeting {
    pub owner: String,
    /// Absent where the request carries its own proof.
    pub person: Option<Person>,
    pub host: String,
}

impl Greeting {
    pub(super) async fn offer(&self, mut line: DuplexStream) -> Option<DuplexStream> {
        let json = serde_json::to_vec(self).ok()?;
        line.write_all(&[&(json.len() as u32).to_be_bytes()[..], &json].concat()).await.ok()?;
        (line.read_u8().await.ok()? == ACCEPTED).then_some(line)
    }

    /// `None` unless this instance is, or can become, the home of the person whom it names.
    pub async fn accept(homes: &Arc<Homes>, line: &mut DuplexStream) -> Option<(Self, Visit)> {
        let mut json = vec![0; line.read_u32().await.ok()? as usize];
        line.read_exact(&mut json).await.ok()?;
        let greeting: Self = serde_json::from_slice(&json).ok()?;
        let visit = match homes.staying(&greeting.owner).await {
            Some(visit) => visit,
            None => homes.take(&greeting.owner).await.ok()??,
        };
        if visit.ended.is_cancelled() {
            return None;
        }
        line.write_u8(ACCEPTED).await.ok().map(|()| (greeting, visit))
    }
}
