//! A PDF's text. Another process reads it, so that no file can crash, hang or fill the server.

mod layout;

use std::{
    io::{Read, stdin},
    panic::{AssertUnwindSafe, catch_unwind},
    process::{ExitCode, Stdio},
    time::Duration,
};

use pdf_extract::{Dictionary, Document, Object, ObjectId, decode_text_string, output_doc_page};
use serde::{Deserialize, Serialize};
use tokio::{io::AsyncWriteExt, process::Command, sync::Semaphore, time::timeout};

use self::layout::Layout;

pub(crate) const PDF_COMMAND: &str = "pdf-text";
const DEADLINE_SECONDS: u64 = 45;
const MOST_TEXT_BYTES: usize = 32 * 1024 * 1024;
const UNREADABLE: &str = "is a PDF that is damaged, or too complex to read";

/// A page with a picture this large, and only a stamp's worth of letters, is a scan.
const SCAN_PIXELS: i64 = 250_000;
const STAMP_LETTERS: usize = 100;

#[derive(Serialize, Deserialize)]
pub(super) struct Page {
    text: String,
    is_scan: bool,
}

static READERS: Semaphore = Semaphore::const_new(2);

pub(super) async fn pages(bytes: &[u8]) -> Result<Vec<Page>, String> {
    let _place = READERS.acquire().await;
    let read = async {
        // The first also works after an upgrade has replaced the file.
        let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(program);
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

/// `None` if no page has text.
pub(super) fn joined(pages: &[Page]) -> Option<String> {
    let page = |(number, Page { text, is_scan }): (usize, &Page)| match is_scan {
        true => format!("[Page {number} is a picture, or has no text that can be read.]\n{text}"),
        false => format!("[Page {number}]\n{text}"),
    };
    pages.iter().any(|page| !page.is_scan).then(|| (1..).zip(pages).map(page).collect::<Vec<_>>().join("\n\n"))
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

fn extract(bytes: &[u8]) -> Result<Vec<Page>, &'static str> {
    let mut document = Document::load_mem(bytes).map_err(|_| UNREADABLE)?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| "is a PDF with a password; save a copy without it")?;
    }
    let (mut pages, mut total) = (Vec::new(), 0);
    for (number, id) in document.get_pages() {
        let mut layout = Layout::default();
        let read = catch_unwind(AssertUnwindSafe(|| output_doc_page(&document, &mut layout, number)));
        // Half a page must not pass for all of it.
        let text = if matches!(read, Ok(Ok(()))) { layout.text() } else { String::new() } + &form_values(&document, id);
        total += text.len();
        if total > MOST_TEXT_BYTES {
            return Err(UNREADABLE);
        }
        let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
        let is_large = |width: i64, height| width.saturating_mul(height) >= SCAN_PIXELS;
        let has_picture =
            || document.get_page_images(id).is_ok_and(|all| all.iter().any(|it| is_large(it.width, it.height)));
        pages.push(Page { is_scan: letters == 0 || (letters < STAMP_LETTERS && has_picture()), text });
    }
    if pages.is_empty() { Err(UNREADABLE) } else { Ok(pages) }
}

/// What has been filled in on a page is not among its text.
fn form_values(document: &Document, page: ObjectId) -> String {
    let line = |widget: &Dictionary| {
        let parent = widget.get_deref(b"Parent", document).and_then(Object::as_dict).ok();
        let text =
            |key: &[u8]| match [widget].into_iter().chain(parent).find_map(|it| it.get_deref(key, document).ok())? {
                Object::Name(name) => Some(String::from_utf8_lossy(name).into_owned()),
                value => decode_text_string(value).ok(),
            };
        Some(format!(
            "\n[Form field {}: {}]",
            text(b"TU").or(text(b"T"))?,
            text(b"V").filter(|value| !value.is_empty())?
        ))
    };
    document.get_page_annotations(page).unwrap_or_default().into_iter().filter_map(line).collect()
}
