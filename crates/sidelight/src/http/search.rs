//! Searching a person's threads.

use axum::{Extension, Json};
use serde::Deserialize;
use sidelight_protocol::SearchResults;
use utoipa::IntoParams;

use super::{
    AppState,
    error::{ApiError, Result},
    extract::Query,
    threads::{page_size, search_text},
};
use crate::auth::Person;

const PAGE_HITS: usize = 30;
const MOST_HITS: usize = 5000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Search {
    /// Words that must all be in one message or title, each as the start of a word.
    q: Option<String>,
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
    /// Of messages: 30 unless given; at most 1000.
    limit: Option<usize>,
}

/// Search titles and messages
#[utoipa::path(get, path = "/api/search", operation_id = "search", params(Search), responses((status = OK, body = SearchResults)))]
pub(super) async fn find(
    app: AppState,
    Extension(person): Extension<Person>,
    Query(search): Query<Search>,
) -> Result<Json<SearchResults>> {
    let (text, limit) = (search_text(&search.q)?, page_size(search.limit, PAGE_HITS));
    let skip = search.cursor.filter(|cursor| !cursor.is_empty()).map_or(Some(0), |cursor| cursor.parse().ok());
    let skip = skip.filter(|skip| *skip < MOST_HITS).ok_or(ApiError::invalid("cursor must be a nextCursor."))?;
    let titles = async { if skip == 0 { app.store.title_hits(&person.id, text).await } else { Ok(Vec::new()) } };
    let (mut hits, messages) = tokio::try_join!(titles, app.store.message_hits(&person.id, text, skip, limit + 1))?;
    let next_cursor = (messages.len() > limit && skip + limit < MOST_HITS).then(|| (skip + limit).to_string());
    hits.extend(messages.into_iter().take(limit));
    Ok(Json(SearchResults { hits, next_cursor }))
}
