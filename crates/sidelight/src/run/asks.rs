//! Asks at the terminal. It takes a yes or a no, a number or a line; a form with fields or an editor needs a browser.

use std::io::{IsTerminal, stdin};

use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};
use sidelight_protocol::{Arguments, Ask, PermissionKind, Question, RichPart};

use super::{client::Client, printer::printable};

pub(super) async fn show(client: &Client, thread: &str, ask: &Ask) -> anyhow::Result<()> {
    match &ask.question {
        Question::Approval(approval) => {
            eprintln!("{} ({})", printable(&approval.summary), printable(&approval.tool));
            show_arguments(client, thread, &approval.arguments).await?;
        }
        Question::Permission(permission) => {
            eprintln!(
                "{} asks to use its own tool: {}",
                printable(&permission.requester),
                printable(&permission.title)
            );
            show_arguments(client, thread, &permission.arguments).await?;
            for part in &permission.content {
                show_part(client, thread, part).await?;
            }
        }
        Question::Form(form) => eprintln!("{} asks: {}", printable(&form.requester), printable(&form.message)),
        Question::Url(page) => {
            eprintln!("{} asks: {}\n  {}", printable(&page.requester), printable(&page.message), printable(&page.url));
        }
        Question::Grant(grant) => eprintln!(
            "{} needs {}. Grant it in the extension's side panel, in {}.",
            printable(&grant.requester),
            printable(&grant.origin),
            printable(&grant.device_name)
        ),
        other => other.dialog().into_iter().for_each(|dialog| {
            eprintln!("{} asks: {}", printable(&dialog.requester), printable(&dialog.title));
            dialog.message.iter().for_each(|message| indented(message));
        }),
    }
    Ok(())
}

/// Every argument whole, since an approval covers only what was shown.
async fn show_arguments(client: &Client, thread: &str, arguments: &Arguments) -> anyhow::Result<()> {
    for (name, value) in &arguments.arguments {
        let value = match arguments.stored_arguments.as_ref().and_then(|stored| stored.get(name)) {
            Some(handle) => client.text(&format!("{thread}/blobs/{}", handle.hash)).await?,
            None => value.to_string(),
        };
        indented(&format!("{name}: {value}"));
    }
    Ok(())
}

async fn show_part(client: &Client, thread: &str, part: &RichPart) -> anyhow::Result<()> {
    let part = match part {
        RichPart::Stored { handle, .. } => client.get(&format!("{thread}/blobs/{}", handle.hash)).await?,
        inline => inline.clone(),
    };
    match part {
        RichPart::Diff(diff) => indented(&format!("{}\n{}", diff.path, diff.patch)),
        RichPart::Code(code) => indented(&code.code),
        RichPart::Text { text } => indented(&text),
        RichPart::File(file) => indented(&file.path),
        _ => {}
    }
    Ok(())
}

fn indented(text: &str) {
    eprintln!("  {}", printable(text).replace('\n', "\n    "));
}

/// The future gives the answer, and never ends if that is left to a browser.
/// `None` if nobody can be asked and it may not be refused.
pub(super) fn answer(question: &Question, link: Option<&str>, may_refuse: bool) -> Option<BoxFuture<'static, Value>> {
    if let Some(answer) = stdin().is_terminal().then(|| at_terminal(question)).flatten() {
        return Some(answer);
    }
    if let Some(link) = link {
        eprintln!("Answer at {link}");
        return Some(std::future::pending().boxed());
    }
    may_refuse.then(|| {
        match question {
            Question::Approval(_) | Question::Permission(_) => {
                eprintln!("Denied: there is no terminal to ask at, and no running server to ask in a browser.");
            }
            _ => eprintln!("Cancelled: this needs a browser. With `sidelight serve` running, it is asked there."),
        }
        std::future::ready(refusal(question)).boxed()
    })
}

fn at_terminal(question: &Question) -> Option<BoxFuture<'static, Value>> {
    let (accept, decline) = (json!({"action": "accept"}), json!({"action": "decline"}));
    Some(match question {
        Question::Approval(_) => yes_or_no("Allow?", json!({"decision": "allow"}), refusal(question)),
        Question::Url(page) if page.sign_in => {
            eprintln!("Open that page to sign in.");
            std::future::pending().boxed()
        }
        Question::Grant(_) => std::future::pending().boxed(),
        Question::Url(_) => yes_or_no("Have you opened it?", accept, decline),
        Question::Form(form) if form.schema.get("properties").is_none_or(|fields| *fields == json!({})) => {
            yes_or_no("Accept?", accept, decline)
        }
        Question::Confirm(_) => yes_or_no("Confirm?", json!({"confirmed": true}), json!({"confirmed": false})),
        Question::Input(_) => {
            read_line(">", |line| line.map_or(json!({"cancelled": true}), |line| json!({"value": line})))
        }
        Question::Select(dialog) => {
            one_of(dialog.options.iter().flatten().map(|it| (it, json!({"value": it}))), refusal(question))
        }
        Question::Permission(permission) => {
            one_of(permission.options.iter().map(|it| (&it.name, json!({"optionId": it.option_id}))), refusal(question))
        }
        _ => return None,
    })
}

/// Null for a permission that offers no way to refuse, which only Stop can end.
fn refusal(question: &Question) -> Value {
    match question {
        Question::Approval(_) | Question::Grant(_) => json!({"decision": "deny"}),
        Question::Permission(permission) => {
            let refusing = permission.options.iter().find(|option| option.kind == PermissionKind::RejectOnce);
            refusing.map_or(Value::Null, |option| json!({"optionId": option.option_id}))
        }
        Question::Form(_) | Question::Url(_) => json!({"action": "cancel"}),
        _ => json!({"cancelled": true}),
    }
}

fn yes_or_no(question: &str, yes: Value, no: Value) -> BoxFuture<'static, Value> {
    let is_yes = |line: String| matches!(&*line.trim().to_lowercase(), "y" | "yes");
    read_line(&format!("{question} [y/N]"), move |line| if line.is_some_and(is_yes) { yes } else { no })
}

fn one_of<'a>(choices: impl Iterator<Item = (&'a String, Value)>, otherwise: Value) -> BoxFuture<'static, Value> {
    let mut answers = Vec::new();
    for (name, answer) in choices {
        answers.push(answer);
        eprintln!("  {}. {}", answers.len(), printable(name).replace('\n', " "));
    }
    read_line("Number (anything else declines):", move |line| {
        let index = line.and_then(|line| line.trim().parse::<usize>().ok()?.checked_sub(1));
        index.and_then(|index| answers.get(index).cloned()).unwrap_or(otherwise)
    })
}

fn read_line(prompt: &str, answer: impl FnOnce(Option<String>) -> Value + Send + 'static) -> BoxFuture<'static, Value> {
    eprint!("{prompt} ");
    let read = tokio::task::spawn_blocking(|| stdin().lines().next()?.ok());
    read.map(|line| answer(line.ok().flatten())).boxed()
}
