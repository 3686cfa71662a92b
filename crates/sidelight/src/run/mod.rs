//! `sidelight run`: one turn in the terminal. It is a client of the public API like any other.

mod asks;
mod client;
mod input;
mod printer;

use std::{path::PathBuf, pin::pin, process::ExitCode, time::Duration};

use anyhow::{Context, bail};
use futures::{FutureExt, StreamExt, future::BoxFuture};
use serde_json::{Value, json};
use sidelight_protocol::{Ask, EndReason, Message, MessageAccepted, Thread};
use sidelight_store::StoreError;

use self::printer::Printer;
pub(crate) use self::{client::Client, printer::printable};
use crate::{
    Extensions, Server, ServerOptions,
    data_dir::{DataDir, Running},
    signals::stop_signal,
};

/// What a shell reports for a command that Ctrl+C ended.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The message. What is piped to standard input is added to it
    message: Option<String>,
    /// The agent of the new thread [default: the default agent]
    #[arg(long, value_name = "ID", conflicts_with = "thread")]
    agent: Option<String>,
    /// The working folder of the new thread, for a coding agent [default: the first that it is allowed]
    #[arg(long, value_name = "DIR", conflicts_with = "thread")]
    folder: Option<PathBuf>,
    /// Go on in this thread instead of making one
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
}

pub(crate) async fn run(
    mut request: Request,
    options: ServerOptions,
    extensions: Extensions,
) -> anyhow::Result<ExitCode> {
    let text = input::message(request.message.take()).await?;
    let mut has_waited = false;
    let server = loop {
        if let Some(running) = DataDir::create(&options.data_dir)?.running() {
            return converse(&running, true, &request, &text).await;
        }
        match Server::start_private(&options, &extensions).await {
            Err(error) if matches!(error.downcast_ref(), Some(StoreError::InUse(_))) => {
                if !std::mem::replace(&mut has_waited, true) {
                    eprintln!("Waiting: {error}. With `sidelight serve` running, turns run side by side.");
                }
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            server => break server?,
        }
    };
    let result = converse(&server.running, false, &request, &text).await;
    server.stop().await;
    result
}

async fn converse(server: &Running, has_browser: bool, request: &Request, text: &str) -> anyhow::Result<ExitCode> {
    let client = Client::new(server)?;
    let (mut thread, sent) = send(&client, request, text).await?;
    let is_idle = thread.open_message().is_none();
    let earlier_asks: Vec<String> = thread.asks.iter().filter(|_| is_idle).map(|ask| ask.id.clone()).collect();
    let route = format!("threads/{}", thread.id);
    let link = has_browser.then(|| format!("{}{route}", server.home_url));
    let mut events = pin!(client.events(&route, thread.seq).await?);
    let mut stop = pin!(stop_signal()?.fuse());
    let mut printer = Printer::default();
    let mut prompt: Option<(String, BoxFuture<Value>)> = None;
    let ending = loop {
        tokio::select! {
            event = events.next() => thread.apply(&event.context("the server went away; the thread keeps what was shown")??),
            _ = &mut stop => {
                if reply_to(&thread, &sent).is_none() {
                    client.delete(&format!("{route}/queue/{sent}")).await?;
                    return Ok(ExitCode::from(INTERRUPTED));
                }
                client.post::<()>(&format!("{route}/interrupt"), json!({})).await?;
            }
            Some(answer) = async { Some(prompt.as_mut()?.1.as_mut().await) } => {
                let Some((ask_id, answering)) = &mut prompt else { continue };
                *answering = std::future::pending().boxed();
                if answer.is_null() {
                    client.post::<()>(&format!("{route}/interrupt"), json!({})).await?;
                // Someone may have answered in a browser first.
                } else if let Err(error) = client.post::<Value>(&format!("asks/{ask_id}/answer"), answer).await {
                    eprintln!("{error}");
                }
            }
        }
        if let Some(reply) = reply_to(&thread, &sent) {
            printer.show(reply, thread.retry.as_ref())?;
            if let Some(ending) = &reply.ending {
                break ending.clone();
            }
        }
        // It may belong to an earlier turn, behind which this message is queued. An app's ask is for its own tab,
        // and a dialog that an earlier turn left standing holds nothing up.
        let is_left_over = |ask: &Ask| !ask.ends_with_turn() && earlier_asks.contains(&ask.id);
        let ask = thread.asks.iter().find(|ask| ask.view_id.is_none() && !is_left_over(ask));
        if let Some(ask) = ask.filter(|ask| prompt.as_ref().is_none_or(|(id, _)| *id != ask.id)) {
            printer.end_line()?;
            asks::show(&client, &route, ask).await?;
            // An approval that was there before this command is not this command's to refuse.
            let is_own = reply_to(&thread, &sent).is_some();
            let Some(answer) = asks::answer(&ask.question, link.as_deref(), is_own) else {
                client.delete(&format!("{route}/queue/{sent}")).await?;
                bail!("this thread waits for an earlier approval; answer it at a terminal or in the browser");
            };
            prompt = Some((ask.id.clone(), answer));
        }
    };
    printer.end_line()?;
    eprintln!("Thread: {}", link.unwrap_or(thread.id));
    match (ending.reason, ending.error) {
        (_, Some(error)) => bail!(printable(&error.message)),
        (EndReason::Done, None) => Ok(ExitCode::SUCCESS),
        (_, None) => Ok(ExitCode::from(INTERRUPTED)),
    }
}

/// Returns the thread as it was before the message, and the message's id.
async fn send(client: &Client, request: &Request, text: &str) -> anyhow::Result<(Thread, String)> {
    let thread: Thread = match &request.thread {
        Some(id) => client.get(&format!("threads/{}?limit=1", id.rsplit('/').next().unwrap_or(id))).await?,
        None => {
            let folder = request.folder.as_deref().map(std::path::absolute).transpose()?;
            client.post("threads", json!({"agent": request.agent, "folder": folder})).await?
        }
    };
    let route = format!("threads/{}", thread.id);
    let accepted = client.post::<MessageAccepted>(&format!("{route}/messages"), json!({"text": text})).await;
    if accepted.is_err() && request.thread.is_none() {
        client.delete(&route).await?;
    }
    Ok((thread, accepted?.message_id))
}

fn reply_to<'a>(thread: &'a Thread, message_id: &str) -> Option<&'a Message> {
    thread.messages.get(thread.messages.iter().rposition(|message| message.id == message_id)? + 1)
}
