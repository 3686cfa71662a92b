//! A thread's history as plain text, for an agent that was not there or a model that sums it up.

use sidelight_threads::{Exchange, PastCall, clip};

const RESULT_CHARS: usize = 2000;

/// `None` for what is not text.
pub fn paragraph(exchange: &Exchange) -> Option<String> {
    match exchange {
        Exchange::User(text) => Some(format!("User: {text}")),
        Exchange::HandCall(past) => Some(format!("The user ran: {}", call(past))),
        Exchange::Step(step) => {
            Some(step.calls.iter().map(call).fold(format!("Assistant: {}", step.text), |all, call| all + "\n" + &call))
        }
        _ => None,
    }
}

fn call(call: &PastCall) -> String {
    let (arguments, result) = (serde_json::json!(call.arguments).to_string(), call.result.joined_text());
    format!("Tool {} {}: {}", call.name, clip(&arguments, RESULT_CHARS), clip(&result, RESULT_CHARS))
}

/// Where the person's message at `at` begins, with the pictures that come before its text.
pub fn with_media(history: &[Exchange], at: usize) -> usize {
    at - history[..at].iter().rev().take_while(|exchange| matches!(exchange, Exchange::Media(_))).count()
}
