//! Rate limits. A person may use a minute's allowance at once, and it comes back evenly.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use sidelight_protocol::Limits;
use sidelight_store::OWNER;

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Pace {
    Request,
    /// Apart from a browser's, so that a script that runs away can still be revoked.
    TokenRequest,
    /// What apps ask for on a socket.
    FrameRequest,
    /// Anything that starts or queues a turn.
    Message,
}

pub(crate) struct Paces {
    limits: Limits,
    /// When each allowance will be whole again.
    whole_at: Mutex<HashMap<(String, Pace), Instant>>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct TooFast {
    pub seconds: u64,
    pub message: String,
}

impl Paces {
    pub fn new(limits: Limits) -> Self {
        Self { limits, whole_at: Mutex::default() }
    }

    /// The owner has no limit.
    pub fn take(&self, person: &str, pace: Pace) -> Result<(), TooFast> {
        if person == OWNER { Ok(()) } else { self.take_at(person, pace, Instant::now()) }
    }

    fn take_at(&self, person: &str, pace: Pace, now: Instant) -> Result<(), TooFast> {
        let of_frames = u32::try_from(self.limits.frame_messages_per_second).unwrap_or(u32::MAX).saturating_mul(60);
        let (most, what, limit) = match pace {
            Pace::Request | Pace::TokenRequest => (self.limits.requests_per_minute, "requests", "requests_per_minute"),
            Pace::FrameRequest => (of_frames, "requests of apps", "frame_messages_per_second"),
            Pace::Message => (self.limits.messages_per_minute, "messages", "messages_per_minute"),
        };
        let mut all = self.whole_at.lock();
        let whole_at = all.entry((person.to_owned(), pace)).or_insert(now);
        let after = now.max(*whole_at) + MINUTE / most;
        let Some(wait) = (after - now).checked_sub(MINUTE).filter(|wait| !wait.is_zero()) else {
            *whole_at = after;
            return Ok(());
        };
        let seconds = wait.as_secs_f64().ceil() as u64;
        let message = format!("You can send {most} {what} a minute (limits.{limit}). Try again in {seconds} s.");
        Err(TooFast { seconds, message })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_comes_back_evenly_and_refusals_cost_nothing() {
        let (paces, start) = (Paces::new(Limits { messages_per_minute: 3, ..Limits::default() }), Instant::now());
        let take = |person, second| paces.take_at(person, Pace::Message, start + Duration::from_secs(second)).err();
        let waits =
            [0, 0, 0, 0, 5, 20, 20, 1000, 1000, 1000, 1000].map(|second| take("a", second).map_or(0, |it| it.seconds));
        assert_eq!(waits, [0, 0, 0, 20, 15, 0, 20, 0, 0, 0, 20]);
        assert_eq!(take("b", 1000), None);
    }
}
