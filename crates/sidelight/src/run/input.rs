//! The message of `sidelight run`: its argument, what is piped in, or both.

use std::{io::IsTerminal, time::Duration};

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

/// A program that starts this one may leave it a pipe that it never writes to or closes.
const PIPE_PATIENCE: Duration = Duration::from_secs(3);

pub(super) async fn message(argument: Option<String>) -> Result<String> {
    let mut input = BufReader::new(tokio::io::stdin());
    match &argument {
        Some(text) if text == "-" => {}
        None if std::io::stdin().is_terminal() => bail!("give a message: sidelight run \"your message\""),
        Some(text) if std::io::stdin().is_terminal() => return Ok(text.clone()),
        Some(text) if tokio::time::timeout(PIPE_PATIENCE, input.fill_buf()).await.is_err() => {
            eprintln!(
                "Going on without standard input, which has sent nothing. To wait for it, leave the message out."
            );
            return Ok(text.clone());
        }
        _ => {}
    }
    let mut piped = String::new();
    input.read_to_string(&mut piped).await.context("cannot read standard input as UTF-8 text")?;
    let parts = argument.filter(|text| text != "-").into_iter().chain([piped]);
    Ok(parts.filter(|part| !part.trim().is_empty()).collect::<Vec<_>>().join("\n\n"))
}
