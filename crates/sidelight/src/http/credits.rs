//! What a person has spent, what a thread cost, and what everyone used.

use std::collections::HashMap;

use axum::{Extension, Json};
use serde::Deserialize;
use sidelight_protocol::{Balance, Budget, CostKind, ThreadCost, Timestamp, UsageReport, UsageRow};
use sidelight_store::{Account, UsageLine, now, to_credits, to_millionths};
use utoipa::IntoParams;

use super::{
    App, AppState,
    error::{ApiError, Result},
    extract::{Path, Query},
};
use crate::{
    auth::Person,
    company::{Group, Period},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Span {
    /// In milliseconds. The start of the current period, or of the month, unless given.
    from: Option<Timestamp>,
    /// Not included. Now, unless given.
    to: Option<Timestamp>,
}

async fn budgets(
    app: &App,
    person: &str,
    accounts: impl IntoIterator<Item = Account>,
    period: Timestamp,
) -> Result<Vec<Budget>> {
    let mut budgets = Vec::new();
    for account in accounts.into_iter().collect::<Vec<_>>() {
        let spent = to_credits(app.store.spent(person, &account, period).await?);
        budgets.push(Budget { group: account.group, spent, limit: account.limit.map(to_credits) });
    }
    Ok(budgets)
}

/// Read what you have spent in this period, and your budgets; 404 while credits are off
#[utoipa::path(get, path = "/api/credits", operation_id = "readBalance", responses((status = OK, body = Balance)))]
pub(super) async fn balance(app: AppState, Extension(person): Extension<Person>) -> Result<Json<Balance>> {
    let profile = app.store.person(&person.id).await?.filter(|_| app.rules.pricing.is_some());
    let mut own = app.rules.budgets_of(&profile.ok_or(ApiError::not_found("budget, because credits are off"))?);
    own.accounts.retain(|account| account.group.is_none() || account.limit.is_some());
    Ok(Json(Balance { budgets: budgets(&app, &person.id, own.accounts, own.period).await?, renews_at: own.renews_at }))
}

/// Read what a thread has cost
#[utoipa::path(get, path = "/api/threads/{id}/cost", operation_id = "readCost", responses((status = OK, body = ThreadCost)))]
pub(super) async fn cost(
    app: AppState,
    Extension(person): Extension<Person>,
    Path(id): Path<String>,
) -> Result<Json<ThreadCost>> {
    let items = app.store.thread_cost(&person.id, app.threads.open(&person.id, &id).await?.id()).await?;
    Ok(Json(ThreadCost { credits: to_credits(items.iter().map(|item| to_millionths(item.credits)).sum()), items }))
}

/// Read what was used, by person, agent and tool
#[utoipa::path(get, path = "/api/admin/usage", operation_id = "readUsage", params(Span), responses((status = OK, body = UsageReport)))]
pub(super) async fn usage(app: AppState, Query(span): Query<Span>) -> Result<Json<UsageReport>> {
    let pricing = app.rules.pricing.as_ref();
    let period = pricing.map_or(Period::Month, |pricing| pricing.period).around(now()).period;
    let (from, to) = (span.from.unwrap_or(period), span.to.unwrap_or(now() + 1));
    let lines = app.store.usage(from, to).await?;
    let people = app.store.people().await?.into_iter().map(|person| (person.id, person.name)).collect();
    let agents = app.agents.registry.list().agents.into_iter().map(|agent| (agent.id, agent.name)).collect();
    let of_kind = |kind| lines.iter().filter(move |line| line.kind == kind).map(|line| (&line.name, line));
    let accounts: Vec<Account> = app.rules.groups.0.iter().filter(|_| pricing.is_some()).map(Group::account).collect();
    let groups = budgets(&app, "", accounts, period).await?;
    Ok(Json(UsageReport {
        from,
        to,
        people: summed(lines.iter().map(|line| (&line.person, line)), &people),
        agents: summed(of_kind(CostKind::Model), &agents),
        tools: summed(of_kind(CostKind::Tool), &HashMap::new()),
        groups,
    }))
}

fn summed<'a>(
    lines: impl Iterator<Item = (&'a String, &'a UsageLine)>,
    names: &HashMap<String, String>,
) -> Vec<UsageRow> {
    let mut rows: HashMap<&String, UsageRow> = HashMap::new();
    for (id, line) in lines {
        let new = || UsageRow { id: id.clone(), name: names.get(id).unwrap_or(id).clone(), ..UsageRow::default() };
        let row = rows.entry(id).or_insert_with(new);
        *(if line.kind == CostKind::Model { &mut row.turns } else { &mut row.calls }) += line.count;
        row.input_tokens += line.input_tokens;
        row.output_tokens += line.output_tokens;
        row.credits = to_credits(to_millionths(row.credits) + line.amount);
    }
    let mut rows: Vec<UsageRow> = rows.into_values().collect();
    let size =
        |row: &UsageRow| (to_millionths(row.credits), row.input_tokens + row.output_tokens, row.turns + row.calls);
    rows.sort_by(|a, b| size(b).cmp(&size(a)).then_with(|| a.name.cmp(&b.name)));
    rows
}
