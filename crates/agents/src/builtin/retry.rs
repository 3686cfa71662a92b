//! How often, and after how long, one request is tried again.

use std::time::Duration;

use sidelight_protocol::Problem;
use sidelight_threads::Turn;

use crate::api::Failure;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY: Duration = Duration::from_secs(60);

pub struct Retries {
    done: u32,
    allowed: u32,
}

impl Retries {
    pub fn new(allowed: u32) -> Self {
        Self { done: 0, allowed }
    }

    /// Shows the retry and waits for it, or gives the turn's error.
    pub async fn wait(&mut self, turn: &Turn, failure: Failure, asked_for: Option<Duration>) -> Result<(), Problem> {
        // Trying sooner than the service asks would only be refused again.
        if let Some(wait) = asked_for.filter(|&wait| wait > LONGEST_DELAY) {
            let mut problem = Problem::from(failure);
            problem.message += &format!(" The service asks for a wait of {} minutes.", wait.as_secs().div_ceil(60));
            return Err(problem);
        }
        if self.done == self.allowed {
            return Err(failure.into());
        }
        let delay = asked_for.unwrap_or_else(|| backoff(self.done));
        self.done += 1;
        turn.retrying(self.done + 1, self.allowed + 1, delay, &failure.to_string());
        tokio::time::sleep(delay).await;
        Ok(())
    }
}

/// Spread out, so that threads which failed together do not return together.
fn backoff(retries_done: u32) -> Duration {
    let doubled = FIRST_DELAY.saturating_mul(2_u32.saturating_pow(retries_done));
    doubled.min(LONGEST_DELAY).mul_f64(rand::random_range(0.75..=1.0))
}
