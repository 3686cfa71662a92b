//! Files, and requests whose body is not JSON.

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};
use reqwest::Method;
use serde_json::{Value, json};

use super::{App, Chat, eventually};

/// A PNG of one pixel.
pub const PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

pub fn pixel() -> Vec<u8> {
    BASE64.decode(PIXEL).unwrap()
}

/// With one line of text on each page.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|at| format!("{} 0 R ", 4 + 2 * at)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".into(),
    ];
    for text in pages {
        let (content, next) = (format!("BT /F 12 Tf 20 50 Td ({text}) Tj ET"), objects.len() + 2);
        let page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Resources << /Font << /F 3 0 R >> >>";
        objects.push(format!("<< {page} /Contents {next} 0 R >>"));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }
    let (mut file, size) = ("%PDF-1.4\n".to_owned(), objects.len() + 1);
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len()).into()
}

/// Silence, at 8,000 samples a second.
pub fn wav(seconds: u32) -> Vec<u8> {
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..seconds * 8000).for_each(|_| writer.write_sample(0_i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

impl App {
    pub async fn post_bytes(&self, path: &str, bytes: impl Into<Vec<u8>>) -> (u16, Value) {
        let response = eventually(path, self.request(Method::POST, path).body(bytes.into()).send()).await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub async fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        let (status, file) = self.post_bytes(&format!("/api/uploads?name={name}"), bytes).await;
        assert_eq!(status, 200, "{file}");
        file
    }
}

impl Chat {
    /// Posts to a route that begins a turn, waits for its end, and returns the answer.
    pub async fn turn_by(&self, app: &App, rest: &str, body: Value) -> Value {
        let mut events = self.follow(app).await;
        app.post(&self.path(rest), body).await;
        events.until("turn.ended").await;
        self.last_message(app).await
    }

    pub async fn turn_with_files(&self, app: &App, text: &str, files: &[&Value]) -> Value {
        let ids: Vec<_> = files.iter().map(|file| &file["id"]).collect();
        self.turn_by(app, "/messages", json!({"text": text, "attachments": ids})).await
    }

    pub async fn messages(&self, app: &App) -> Vec<Value> {
        app.get(&self.path("?limit=1000")).await["messages"].as_array().unwrap().clone()
    }

    pub async fn texts(&self, app: &App) -> Vec<String> {
        self.messages(app).await.iter().map(super::text_of).collect()
    }

    pub fn of(thread: &Value) -> Self {
        Self { id: super::word(&thread["id"]) }
    }
}
