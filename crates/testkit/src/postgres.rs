//! A database of its own for each test, on the server that `scripts/with-postgres` starts.

use sqlx::{AssertSqlSafe, Connection, PgConnection};

/// The URL of a new, empty database.
pub async fn fresh_postgres() -> String {
    let server = std::env::var("SIDELIGHT_TEST_POSTGRES").expect("run this test through scripts/with-postgres");
    let mut connection = PgConnection::connect(&server).await.expect("the test server is up");
    let name = "SELECT 'test_' || replace(gen_random_uuid()::text, '-', '')";
    let name: String = sqlx::query_scalar(name).fetch_one(&mut connection).await.expect("a name is made");
    let create = AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::query(create).execute(&mut connection).await.expect("the database is made");
    server.replace("/postgres?", &format!("/{name}?"))
}

/// Drops every other connection to that database, as a restart of PostgreSQL does.
pub async fn drop_postgres_connections(url: &str) {
    let sql = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
               WHERE datname = current_database() AND pid <> pg_backend_pid()";
    let mut connection = PgConnection::connect(url).await.expect("the test server is up");
    sqlx::query(sql).execute(&mut connection).await.expect("the connections are dropped");
}
