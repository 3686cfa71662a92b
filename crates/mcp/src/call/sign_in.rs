//! Signing in from inside a call.

use std::time::Duration;

use sidelight_protocol::{AskOutcome, Question, UrlQuestion};
use sidelight_threads::Caller;
use tokio::time::timeout;

use super::Errand;
use crate::failure::Failure;

impl Errand<'_> {
    /// A sign-in that the person completes anywhere else counts too.
    pub async fn sign_in(&self, needs_more_scopes: bool) -> Result<(), Failure> {
        let oauth = self.connection.oauth.as_ref().ok_or(Failure::refused("this server has no sign-in"))?;
        // An app may poll, and each call would register a client and open another ask.
        if matches!(self.call.caller(), Caller::App(_)) {
            return Err(Failure::refused("the server needs a sign-in, which the Connections page offers"));
        }
        let mut returns = oauth.returns();
        let name = &self.connection.spec.name;
        let question = Question::Url(UrlQuestion {
            call_id: Some(self.call.id().to_owned()),
            requester: name.clone(),
            message: match needs_more_scopes {
                true => format!("{name} needs more access for this. Sign in again to give it."),
                false => format!("Sign in to {name} to go on."),
            },
            url: oauth.begin().await?,
            sign_in: true,
        });
        let mut watching = returns.clone();
        let settlement = self.call.ask_until(question, async move { drop(watching.changed().await) }).await;
        let unfinished = Failure::refused("the server needs a sign-in, which was not finished");
        match settlement.map(|settlement| settlement.outcome) {
            Ok(AskOutcome::Answered) => {}
            Ok(AskOutcome::Denied) => return Err(Failure::refused("the user declined to sign in to the server")),
            _ => return Err(unfinished),
        }
        // An answer says only that the page is open.
        let patience = Duration::from_secs(self.connection.host.limits.ask_seconds);
        drop(self.call.unclocked(timeout(patience, returns.changed())).await.map_err(|_| unfinished)?);
        returns.borrow().clone()
    }
}
