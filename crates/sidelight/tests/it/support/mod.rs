mod acp;
mod api;
mod app;
mod device;
mod files;
mod kit;
mod notes;
mod people;
mod shop;
mod tab;

use std::time::Duration;

pub use acp::{acp_section, until_ended};
pub use api::{Chat, Events, buttons_of};
pub use app::{App, TOKEN, bearer};
pub use device::{Device, subscription};
pub use files::{PIXEL, pdf, pixel, wav};
pub use kit::{Kit, REVISIONS};
pub use notes::Notes;
use serde_json::Value;
pub use shop::{SHOP_HTML, Shop, ShownApp};
pub use tab::Tab;

/// Turns a hang into a failure. No test depends on this time.
pub async fn eventually<T>(what: &str, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

/// For a state that no event tells of.
pub async fn until_true(what: &str, holds: impl AsyncFn() -> bool) {
    let poll = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    eventually(what, poll).await;
}

pub fn word(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).to_owned()
}

/// One field of each item of a list.
pub fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The text parts of a message.
pub fn text_of(message: &Value) -> String {
    parts_of(message, "text").iter().map(|part| part["text"].as_str().unwrap()).collect()
}

pub fn parts_of(message: &Value, kind: &str) -> Vec<Value> {
    message["parts"].as_array().unwrap().iter().filter(|part| part["kind"] == kind).cloned().collect()
}
