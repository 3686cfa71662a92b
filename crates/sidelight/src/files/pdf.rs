//! A PDF's text. Another process reads it, so that no file can crash, hang or fill the server.

use std::{
    io::{Read, stdin},
    panic::{AssertUnwindSafe, catch_unwind},
    process::{ExitCode, Stdio},
    time::Duration,
};

use pdf_extract::{Document, PlainTextOutput, output_doc_page};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, time::timeout};

pub(crate) const PDF_COMMAND: &str = "pdf-text";
const DEADLINE_SECONDS: u64 = 45;
const MOST_TEXT_BYTES: usize = 32 * 1024 * 1024;
const UNREADABLE: &str = "is a PDF that is damaged, or too complex to read";

static READERS: Semaphore = Semaphore::const_new(2);

pub(super) async fn pages(bytes: &[u8]) -> Result<Vec<String>, String> {
    let _place = READERS.acquire().await;
    let read = async {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(PDF_COMMAND).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn()?;
        if let Some(mut input) = child.stdin.take() {
            input.write_all(bytes).await?;
        }
        child.wait_with_output().await
    };
    let output = timeout(Duration::from_secs(DEADLINE_SECONDS), read).await.map_err(|_| UNREADABLE)?;
    let output = output.map_err(|error| format!("could not be read: {error}"))?.stdout;
    // The library may have printed lines of its own before.
    let answer = output.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice(answer).unwrap_or(Err(UNREADABLE.into()))
}

/// `None` for a scan, whose pages have at most a number.
pub(super) fn joined(pages: &[String]) -> Option<String> {
    let letters: usize = pages.iter().map(|page| page.chars().filter(|c| c.is_alphabetic()).count()).sum();
    let page = |(number, text): (usize, &String)| match text.trim() {
        "" => format!("[Page {number} has no text that can be read.]"),
        text => format!("[Page {number}]\n{text}"),
    };
    (letters > 0).then(|| (1..).zip(pages).map(page).collect::<Vec<_>>().join("\n\n"))
}

/// The other process.
pub(crate) fn print_pages() -> anyhow::Result<ExitCode> {
    #[cfg(unix)]
    for (resource, most) in
        [(rustix::process::Resource::Data, 1 << 30), (rustix::process::Resource::Cpu, DEADLINE_SECONDS)]
    {
        // Some systems do not know the limit, and the server's deadline still holds.
        let _ =
            rustix::process::setrlimit(resource, rustix::process::Rlimit { current: Some(most), maximum: Some(most) });
    }
    let mut bytes = Vec::new();
    stdin().read_to_end(&mut bytes)?;
    print!("\n{}", serde_json::json!(extract(&bytes)));
    Ok(ExitCode::SUCCESS)
}

fn extract(bytes: &[u8]) -> Result<Vec<String>, &'static str> {
    let mut document = Document::load_mem(bytes).map_err(|_| UNREADABLE)?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| "is a PDF with a password; save a copy without it")?;
    }
    let (mut pages, mut total) = (Vec::new(), 0);
    for number in document.get_pages().into_keys() {
        let mut text = String::new();
        let read = || output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number);
        if !matches!(catch_unwind(AssertUnwindSafe(read)), Ok(Ok(()))) {
            // Half a page must not pass for all of it.
            text.clear();
        }
        total += text.len();
        if total > MOST_TEXT_BYTES {
            return Err(UNREADABLE);
        }
        pages.push(text.replace('\0', ""));
    }
    if pages.is_empty() { Err(UNREADABLE) } else { Ok(pages) }
}
