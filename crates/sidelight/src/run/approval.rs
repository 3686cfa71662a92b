//! An approval at the terminal.

use std::io::{IsTerminal, stdin};

use futures::{FutureExt, future::BoxFuture};
use sidelight_protocol::{Ask, Question};

use super::{client::Client, printer::printable};

/// With every argument whole, since an approval covers only what was shown.
pub(super) async fn show(client: &Client, thread: &str, ask: &Ask) -> anyhow::Result<()> {
    let Question::Approval(approval) = &ask.question else { return Ok(()) };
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

/// The future gives whether to allow the call, and never ends if that is left to a browser.
/// `None` if nobody can be asked and it may not be denied.
pub(super) fn answer(link: Option<&str>, may_deny: bool) -> Option<BoxFuture<'static, bool>> {
    if stdin().is_terminal() {
        eprint!("Allow? [y/N] ");
        let is_yes = |line: String| matches!(&*line.trim().to_lowercase(), "y" | "yes");
        let read =
            tokio::task::spawn_blocking(move || stdin().lines().next().is_some_and(|line| line.is_ok_and(is_yes)));
        return Some(read.map(|allow| allow.unwrap_or(false)).boxed());
    }
    if let Some(link) = link {
        eprintln!("Answer at {link}");
        return Some(std::future::pending().boxed());
    }
    may_deny.then(|| {
        eprintln!("Denied: there is no terminal to ask at, and no running server to ask in a browser.");
        std::future::ready(false).boxed()
    })
}
