//! Asks at the terminal. It takes a yes or a no; a form with fields needs a browser.

use std::io::{IsTerminal, stdin};

use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};
use sidelight_protocol::{Approval, Ask, Question};

use super::{client::Client, printer::printable};

pub(super) async fn show(client: &Client, thread: &str, ask: &Ask) -> anyhow::Result<()> {
    match &ask.question {
        Question::Approval(approval) => show_approval(client, thread, approval).await?,
        Question::Form(form) => eprintln!("{} asks: {}", printable(&form.requester), printable(&form.message)),
        Question::Url(page) => {
            eprintln!("{} asks: {}\n  {}", printable(&page.requester), printable(&page.message), printable(&page.url));
        }
        _ => {}
    }
    Ok(())
}

/// With every argument whole, since an approval covers only what was shown.
async fn show_approval(client: &Client, thread: &str, approval: &Approval) -> anyhow::Result<()> {
    eprintln!("{} ({})", printable(&approval.summary), printable(&approval.tool));
    for (name, value) in &approval.arguments.arguments {
        let value = match approval.arguments.stored_arguments.as_ref().and_then(|stored| stored.get(name)) {
            Some(handle) => client.text(&format!("{thread}/blobs/{}", handle.hash)).await?,
            None => value.to_string(),
        };
        eprintln!("  {}", printable(&format!("{name}: {value}")).replace('\n', "\n    "));
    }
    Ok(())
}

/// The future gives the answer, and never ends if that is left to a browser.
/// `None` if nobody can be asked and it may not be refused.
pub(super) fn answer(question: &Question, link: Option<&str>, may_refuse: bool) -> Option<BoxFuture<'static, Value>> {
    if stdin().is_terminal() {
        let (accept, decline) = (json!({"action": "accept"}), json!({"action": "decline"}));
        match question {
            Question::Approval(_) => {
                return Some(yes_or_no("Allow?", json!({"decision": "allow"}), json!({"decision": "deny"})));
            }
            Question::Url(page) if page.sign_in => {
                eprintln!("Open that page to sign in.");
                return Some(std::future::pending().boxed());
            }
            Question::Url(_) => return Some(yes_or_no("Have you opened it?", accept, decline)),
            Question::Form(form) if form.schema.get("properties").is_none_or(|fields| *fields == json!({})) => {
                return Some(yes_or_no("Accept?", accept, decline));
            }
            _ => {}
        }
    }
    if let Some(link) = link {
        eprintln!("Answer at {link}");
        return Some(std::future::pending().boxed());
    }
    may_refuse.then(|| {
        let answer = if matches!(question, Question::Approval(_)) {
            eprintln!("Denied: there is no terminal to ask at, and no running server to ask in a browser.");
            json!({"decision": "deny"})
        } else {
            eprintln!("Cancelled: this needs a browser. With `sidelight serve` running, it is asked there.");
            json!({"action": "cancel"})
        };
        std::future::ready(answer).boxed()
    })
}

fn yes_or_no(question: &str, yes: Value, no: Value) -> BoxFuture<'static, Value> {
    eprint!("{question} [y/N] ");
    let is_yes = |line: String| matches!(&*line.trim().to_lowercase(), "y" | "yes");
    let read = tokio::task::spawn_blocking(move || stdin().lines().next().is_some_and(|line| line.is_ok_and(is_yes)));
    read.map(|is_yes| if is_yes.unwrap_or(false) { yes } else { no }).boxed()
}
