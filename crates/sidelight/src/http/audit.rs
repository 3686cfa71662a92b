//! Reading and exporting the audit log.

use axum::{
    Extension, Json,
    body::Body,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::IntoResponse,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sidelight_protocol::{AuditAction, AuditEntry, AuditPage, Timestamp};
use sidelight_store::AuditFilter;
use sidelight_threads::clip;
use utoipa::{IntoParams, ToSchema};

use super::{
    AppState,
    error::Result,
    extract::Query,
    threads::{page_size, read_cursor, search_text},
};
use crate::auth::Person;

const PAGE_ENTRIES: usize = 100;
const ENTRIES_PER_READ: usize = 500;
/// Excel keeps no more in a cell, and spills the rest into rows of its own.
const CELL_CHARS: usize = 16_000;
const COLUMNS: [&str; 11] =
    ["time", "person", "name", "action", "subject", "agent", "surface", "thread", "outcome", "details", "id"];

#[derive(Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
pub(super) struct Filter {
    /// A person's id.
    person: Option<String>,
    action: Option<AuditAction>,
    agent: Option<String>,
    #[serde(alias = "thread")]
    thread_id: Option<String>,
    /// Text in the subject, the surface or the details.
    q: Option<String>,
    /// In milliseconds.
    from: Option<Timestamp>,
    /// Not included.
    to: Option<Timestamp>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Page {
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
    /// 100 unless given; at most 1000.
    limit: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Export {
    /// `jsonl` unless given.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Jsonl,
    Csv,
}

impl Filter {
    fn for_store(&self) -> Result<AuditFilter> {
        let [person, agent, thread_id] = [&self.person, &self.agent, &self.thread_id]
            .map(|text| text.as_deref().unwrap_or_default().trim().to_owned());
        let text = search_text(&self.q)?.to_owned();
        let before = self.to.map(|to| (to, String::new()));
        Ok(AuditFilter { person, action: self.action, agent, thread_id, text, from: self.from.unwrap_or(0), before })
    }
}

/// Read the audit log
#[utoipa::path(get, path = "/api/admin/audit", operation_id = "readAudit", params(Filter, Page), responses((status = OK, body = AuditPage)))]
pub(super) async fn list(
    app: AppState,
    Query(filter): Query<Filter>,
    Query(page): Query<Page>,
) -> Result<Json<AuditPage>> {
    let (mut filter, limit) = (filter.for_store()?, page_size(page.limit, PAGE_ENTRIES));
    filter.before = read_cursor(&page.cursor)?.or(filter.before);
    let (entries, next) = app.store.audit_page(&filter, limit).await?;
    let next_cursor = next.map(|(at, place)| format!("{at}.{place}"));
    Ok(Json(AuditPage { entries, next_cursor, retention_days: app.retention_days }))
}

/// Download the entries that match, latest first
#[utoipa::path(get, path = "/api/admin/audit/export", operation_id = "exportAudit", params(Filter, Export),
    responses((status = OK, description = "JSON Lines of `AuditEntry`, or CSV", body = String)))]
pub(super) async fn export(
    app: AppState,
    Extension(admin): Extension<Person>,
    Query(asked): Query<Filter>,
    Query(export): Query<Export>,
) -> Result<impl IntoResponse> {
    let (mut filter, is_csv) = (asked.for_store()?, export.format == Some(Format::Csv));
    let (kind, ending) = if is_csv { ("text/csv; charset=utf-8", "csv") } else { ("application/jsonl", "jsonl") };
    app.store.audit(&admin.did(AuditAction::AuditExported, ending).with(json!(asked))).await?;
    // An error breaks the download off, so that part of the log never passes for all of it.
    let body: futures::stream::BoxStream<anyhow::Result<Vec<u8>>> = Box::pin(async_stream::try_stream! {
        if is_csv {
            // Without the mark, Excel reads the file in a code page.
            yield ["\u{feff}".as_bytes(), &csv_lines([COLUMNS.map(str::to_owned)])?].concat();
        }
        loop {
            let (entries, next) = app.store.audit_page(&filter, ENTRIES_PER_READ).await?;
            yield match is_csv {
                true => csv_lines(entries.into_iter().map(cells))?,
                false => entries.iter().flat_map(|entry| format!("{}\n", json!(entry)).into_bytes()).collect(),
            };
            let Some(next) = next else { break };
            filter.before = Some(next);
        }
    });
    let headers = [
        (CONTENT_TYPE, kind.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=sidelight-audit.{ending}")),
    ];
    Ok((headers, Body::from_stream(body)))
}

fn cells(entry: AuditEntry) -> [String; 11] {
    let time = jiff::Timestamp::from_millisecond(entry.at).unwrap_or_default().to_string();
    let (action, details) =
        (json!(entry.action).as_str().unwrap_or_default().to_owned(), json!(entry.details).to_string());
    let AuditEntry { person, person_name, subject, agent, surface, thread_id, outcome, id, .. } = entry;
    [
        time,
        person,
        person_name,
        action,
        subject,
        agent.unwrap_or_default(),
        surface,
        thread_id.unwrap_or_default(),
        outcome,
        details,
        id,
    ]
    .map(|text| inert(&text))
}

/// Puts an apostrophe wherever a spreadsheet could see a formula begin: at the start, and after what it splits lines
/// at in countries whose separator is not the comma.
fn inert(text: &str) -> String {
    let (mut cell, mut may_begin) = (String::new(), true);
    for character in clip(text, CELL_CHARS).chars() {
        if may_begin && "=+-@＝＋－＠".contains(character) {
            cell.push('\'');
        }
        may_begin = ";\t\r\n".contains(character)
            || (may_begin && (character.is_whitespace() || character.is_control() || character == '"'));
        cell.push(character);
    }
    if clip(text, CELL_CHARS).len() < text.len() {
        cell + "… (cut; the JSON Lines export has it whole)"
    } else {
        cell
    }
}

fn csv_lines(rows: impl IntoIterator<Item = [String; 11]>) -> anyhow::Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.quote_style(csv::QuoteStyle::Always).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn no_cell_can_begin_a_formula() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            (" \t@SUM(A1)", " \t'@SUM(A1)"),
            ("＝1", "'＝1"),
            ("a;=1\n-2;\"+3", "a;'=1\n'-2;\"'+3"),
            ("a=b, c-d@example.com", "a=b, c-d@example.com"),
        ] {
            assert_eq!(inert(text), cell);
        }
    }
}
