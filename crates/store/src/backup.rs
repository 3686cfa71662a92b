//! A whole store as lines of JSON, which either database can load.
//!
//! The first line is `{"format": N}`. Each table is a line `{"table", "columns"}` and then a list for each row. The
//! last line is `{"rows": N}`. Bytes are in base64.

use std::io::{BufRead, Write};

use base64::{Engine, prelude::BASE64_STANDARD as BASE64};
use futures::TryStreamExt;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, QueryBuilder, Row};

use crate::{
    Location, Result, StoreError,
    connect::{Pool, latest_format, migrate},
    lock::Lock,
};

/// Each comes after those that it refers to.
#[rustfmt::skip]
const TABLES: &[&str] = &[
    "threads", "events", "journal", "messages", "queued_parts", "client_ids", "steps", "asks", "calls", "blobs",
    "thread_blobs", "views", "allowances", "settings", "secrets", "sessions", "switches", "agent_memory", "blocks",
    "mcp_tokens", "app_tools", "pairings", "devices", "thread_devices", "browser_tasks", "people", "invitations",
    "api_tokens", "audit", "turns", "ledger", "spending", "holds", "uploads", "push_subscriptions",
];
/// These tell of the servers that are running, are made from other tables, or are the migrator's.
const LEFT_OUT: &[&str] = &["instances", "homes", "mail", "message_keys", "_sqlx_migrations"];

const ROWS_PER_INSERT: usize = 500;
const BYTES_PER_INSERT: usize = 4 * 1024 * 1024;

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Number,
    Flag,
    Bytes,
}

type Columns = Vec<(String, Kind)>;

/// How much a backup holds.
#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub threads: u64,
    pub rows: u64,
}

impl Pool {
    /// None if there is no such table.
    async fn columns(&self, table: &str) -> Result<Columns> {
        let sql = match self {
            Self::Sqlite(_) => "SELECT name, lower(type) FROM pragma_table_info($1) ORDER BY cid",
            Self::Postgres(_) => {
                "SELECT column_name::text, data_type::text FROM information_schema.columns
                 WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position"
            }
        };
        let columns: Vec<(String, String)> = on!(self, |pool| sqlx::query_as(sql).bind(table).fetch_all(pool).await?);
        let kind = |name: &str| match name {
            "bigint" => Kind::Number,
            "boolean" => Kind::Flag,
            "blob" | "bytea" => Kind::Bytes,
            _ => Kind::Text,
        };
        Ok(columns.into_iter().map(|(name, type_name)| (name, kind(&type_name))).collect())
    }

    /// 0 for an empty database.
    pub(crate) async fn format(&self) -> Result<i64> {
        if self.columns("_sqlx_migrations").await?.is_empty() {
            return Ok(0);
        }
        let sql = "SELECT COALESCE(max(version), 0) FROM _sqlx_migrations";
        on!(self, |pool| Ok(sqlx::query_scalar(sql).fetch_one(pool).await?))
    }

    async fn has_rows(&self, table: &str) -> Result<bool> {
        let sql = AssertSqlSafe(format!("SELECT 1 FROM {table} LIMIT 1"));
        Ok(!self.columns(table).await?.is_empty()
            && on!(self, |pool| sqlx::query(sql).fetch_optional(pool).await?.is_some()))
    }
}

impl Location {
    /// Writes the store as it was at one moment. Servers may go on using it, and it is not migrated.
    pub async fn back_up(&self, out: &mut impl Write) -> Result<Contents> {
        let source = self.connect(2).await?;
        let format = match source.format().await? {
            0 => return Err(StoreError::Backup("there is no Sidelight store there".into())),
            format if format > latest_format() => return Err(StoreError::TooNew(format)),
            format => format,
        };
        writeln!(out, "{}", json!({"format": format}))?;
        let begin =
            if matches!(source, Pool::Sqlite(_)) { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };
        let mut contents = Contents::default();
        on!(&source, |pool| {
            let mut snapshot = pool.begin_with(begin).await?;
            for table in TABLES {
                let columns = source.columns(table).await?;
                if columns.is_empty() {
                    continue;
                }
                let names: Vec<&str> = columns.iter().map(|(name, _)| &**name).collect();
                writeln!(out, "{}", json!({"table": table, "columns": names}))?;
                let select = AssertSqlSafe(format!("SELECT {} FROM {table}", names.join(", ")));
                let mut rows = sqlx::query(select).fetch(&mut *snapshot);
                while let Some(row) = rows.try_next().await? {
                    let value = |(index, (_, kind)): (usize, &(String, Kind))| {
                        Ok(match kind {
                            Kind::Text => json!(row.try_get::<Option<&str>, _>(index)?),
                            Kind::Number => json!(row.try_get::<Option<i64>, _>(index)?),
                            Kind::Flag => json!(row.try_get::<Option<bool>, _>(index)?),
                            Kind::Bytes => {
                                json!(row.try_get::<Option<&[u8]>, _>(index)?.map(|bytes| BASE64.encode(bytes)))
                            }
                        })
                    };
                    writeln!(out, "{}", columns.iter().enumerate().map(value).collect::<Result<Value>>()?)?;
                    contents.count(table);
                }
            }
        });
        writeln!(out, "{}", json!({"rows": contents.rows}))?;
        source.close().await;
        Ok(contents)
    }

    /// Fills an empty store, wholly or not at all, and brings it to the current format.
    pub async fn restore(&self, input: impl BufRead) -> Result<Contents> {
        let _lock = if let Self::Sqlite(path) = self { Some(Lock::take(path)?) } else { None };
        let mut lines = input.lines().map(|line| Ok::<_, StoreError>(serde_json::from_str::<Value>(&line?)?));
        let format = lines.next().transpose()?.and_then(|line| line["format"].as_i64()).ok_or_else(damaged)?;
        if format > latest_format() {
            return Err(StoreError::TooNew(format));
        }
        let target = self.connect(2).await?;
        for table in TABLES.iter().chain(&["instances"]) {
            if target.has_rows(table).await? || target.format().await? > format {
                return Err(StoreError::Backup("the store is not empty; give a new database or data folder".into()));
            }
        }
        migrate(&target, format).await?;
        let mut contents = Contents::default();
        on!(&target, |pool| {
            let mut transaction = pool.begin().await?;
            let (mut table, mut columns, mut rows, mut bytes) = ("", Columns::new(), Vec::new(), 0);
            loop {
                let line = lines.next().ok_or_else(damaged)??;
                if !rows.is_empty() && (!line.is_array() || rows.len() == ROWS_PER_INSERT || bytes > BYTES_PER_INSERT) {
                    let names: Vec<&str> = columns.iter().map(|(name, _)| &**name).collect();
                    let mut insert = QueryBuilder::new(format!("INSERT INTO {table} ({}) ", names.join(", ")));
                    insert.push_values(rows.drain(..), |mut values, row: Vec<Cell>| {
                        for cell in row {
                            match cell {
                                Cell::Text(text) => values.push_bind(text),
                                Cell::Number(number) => values.push_bind(number),
                                Cell::Flag(flag) => values.push_bind(flag),
                                Cell::Bytes(bytes) => values.push_bind(bytes),
                            };
                        }
                    });
                    insert.build().persistent(false).execute(&mut *transaction).await?;
                    bytes = 0;
                }
                match line {
                    Value::Array(row) if row.len() == columns.len() => {
                        bytes += row.iter().filter_map(Value::as_str).map(str::len).sum::<usize>();
                        let cells = row.into_iter().zip(&columns).map(|(value, (_, kind))| Cell::read(value, *kind));
                        rows.push(cells.collect::<Result<_>>()?);
                        contents.count(table);
                    }
                    // Reading on to the end lets a wrapper check its sum.
                    end if end["rows"] == contents.rows && lines.next().transpose()?.is_none() => break,
                    heading => {
                        table = TABLES.iter().find(|name| heading["table"] == **name).ok_or_else(damaged)?;
                        // The names go into SQL, so only the database's own are taken.
                        let known = target.columns(table).await?;
                        let find = |name: &Value| known.iter().find(|(known, _)| name == known).cloned();
                        columns = heading["columns"]
                            .as_array()
                            .and_then(|names| names.iter().map(find).collect())
                            .ok_or_else(damaged)?;
                    }
                }
            }
            transaction.commit().await?;
        });
        migrate(&target, latest_format()).await?;
        target.close().await;
        Ok(contents)
    }

    /// Tables that a backup knows nothing of.
    pub async fn unknown_tables(&self) -> Result<Vec<String>> {
        let pool = self.connect(1).await?;
        let sql = match pool {
            Pool::Sqlite(_) => "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
            Pool::Postgres(_) => "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()",
        };
        let mut names: Vec<String> = on!(&pool, |pool| sqlx::query_scalar(sql).fetch_all(pool).await?);
        names.retain(|name| !TABLES.iter().chain(LEFT_OUT).any(|known| known == name));
        pool.close().await;
        Ok(names)
    }
}

impl Contents {
    fn count(&mut self, table: &str) {
        self.rows += 1;
        self.threads += u64::from(table == "threads");
    }
}

enum Cell {
    Text(Option<String>),
    Number(Option<i64>),
    Flag(Option<bool>),
    Bytes(Option<Vec<u8>>),
}

impl Cell {
    fn read(value: Value, kind: Kind) -> Result<Self> {
        Ok(match kind {
            Kind::Text => Self::Text(serde_json::from_value(value)?),
            Kind::Number => Self::Number(serde_json::from_value(value)?),
            Kind::Flag => Self::Flag(serde_json::from_value(value)?),
            Kind::Bytes => {
                Self::Bytes(value.as_str().map(|text| BASE64.decode(text)).transpose().map_err(|_| damaged())?)
            }
        })
    }
}

fn damaged() -> StoreError {
    StoreError::Backup("the backup is damaged or cut short".into())
}
