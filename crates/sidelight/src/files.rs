//! Telling what a person's file is, and what a model can get of it.

mod pdf;

use imagesize::ImageType;
use sidelight_protocol::{FileFormat, Limits};

pub(crate) use self::pdf::{PDF_COMMAND, print_pages};

/// The most that every vendor takes.
const LONGEST_SIDE: usize = 8000;

pub(crate) struct Reading {
    pub format: FileFormat,
    pub mime_type: &'static str,
    pub text: Option<String>,
    pub pages: Option<usize>,
}

/// An error completes a sentence that begins with the file's name.
pub(crate) async fn read(bytes: &[u8], limits: &Limits) -> Result<Reading, String> {
    if let Some(mime_type) = image_type(bytes) {
        let size = imagesize::blob_size(bytes).map_err(|_| "is a damaged picture")?;
        if bytes.len() > limits.image_bytes || size.width.max(size.height) > LONGEST_SIDE {
            return Err(format!(
                "is too large for models: a picture can have {} bytes (limits.image_bytes) and {LONGEST_SIDE} pixels a side",
                limits.image_bytes
            ));
        }
        return Ok(Reading { format: FileFormat::Image, mime_type, text: None, pages: None });
    }
    if bytes.trim_ascii_start().starts_with(b"%PDF-") {
        let pages = pdf::pages(bytes).await?;
        return Ok(Reading {
            format: FileFormat::Pdf,
            mime_type: "application/pdf",
            text: pdf::joined(&pages),
            pages: Some(pages.len()),
        });
    }
    if matches!(imagesize::image_type(bytes), Ok(ImageType::Heif(_))) {
        return Err("is a HEIC or AVIF picture, which models cannot read; save it as JPEG or PNG".into());
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("is an Office document or an archive; save it as PDF, CSV or text".into());
    }
    let text = text_of(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err("is empty".into());
    }
    Ok(Reading { format: FileFormat::Text, mime_type: "text/plain", text: Some(text), pages: None })
}

/// Only those that every model takes, and that run nothing in a browser.
pub(crate) fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match imagesize::image_type(bytes).ok()? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Gif => Some("image/gif"),
        ImageType::Webp => Some("image/webp"),
        _ => None,
    }
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if text.contains('\0') => Err("has NUL bytes, so it is not text in UTF-8".into()),
        (text, _, false) => Ok(text),
        _ => Err("is not text in UTF-8; if it is text, save it with that encoding".into()),
    }
}
