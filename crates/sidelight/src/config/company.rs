//! The sections for more than one person: `[oidc]`, `[groups.*]`, `[credits]` and `[audit]`.

use std::time::Duration;

use anyhow::Result;
use globset::Glob;
use sidelight_store::{Amount, to_millionths};
use sidelight_threads::TokenPrices;
use url::Url;

use super::source::Node;
use crate::company::{Group, MOST_CREDITS, Period, Pricing, ProviderSettings, is_safe_for_secrets};

const USUAL_RETENTION_DAYS: u32 = 365;
const USUAL_SESSION_HOURS: u64 = 24;

pub(super) fn provider(table: &Node) -> Result<ProviderSettings> {
    table.only_keys(&[
        "issuer",
        "client_id",
        "client_secret",
        "name",
        "scopes",
        "groups_claim",
        "admin_groups",
        "allowed_groups",
        "session_hours",
    ])?;
    let needed = |key| table.get(key).ok_or_else(|| table.error(format!("it needs {key}")));
    let written = needed("issuer")?;
    let issuer: String = written.value()?;
    let issuer = issuer.trim().trim_end_matches("/.well-known/openid-configuration");
    let url = Url::parse(issuer).ok().filter(is_safe_for_secrets);
    let url = url.ok_or_else(|| written.error("write the provider's address, which must begin with https://"))?;
    let hours = table.get("session_hours").map(|node| whole_number(&node, 1, 24 * 90)).transpose()?;
    let scopes = table.get("scopes").as_ref().map(names).transpose()?;
    Ok(ProviderSettings {
        name: table.optional("name")?.unwrap_or_else(|| url.host_str().unwrap_or_default().to_owned()),
        issuer: issuer.trim_end_matches('/').to_owned(),
        client_id: needed("client_id")?.value::<String>()?.trim().to_owned(),
        client_secret: table.optional::<String>("client_secret")?.map(|secret| secret.trim().to_owned()),
        scopes: scopes
            .map(|scopes| scopes.iter().flat_map(|words| words.split_whitespace()).map(str::to_owned).collect()),
        groups_claim: table.optional("groups_claim")?.unwrap_or_else(|| "groups".into()),
        admin_groups: table.get("admin_groups").as_ref().map(names).transpose()?,
        allowed_groups: table.get("allowed_groups").as_ref().map(names).transpose()?,
        session_lifetime: Duration::from_secs(60 * 60 * hours.map_or(USUAL_SESSION_HOURS, u64::from)),
    })
}

pub(super) fn groups(file: &Node) -> Result<Vec<Group>> {
    let group = |table: &Node| {
        table.entries().map_err(|_| table.error("each group has a section of its own, [groups.NAME]"))?;
        table.only_keys(&[
            "agents",
            "mcp",
            "apps",
            "browser",
            "own_servers",
            "private_networks",
            "credits",
            "credits_per_person",
        ])?;
        let list = |key| table.get(key).as_ref().map(names).transpose();
        let amount = |key| match table.get(key) {
            Some(node) if file.get("credits").is_none() => {
                Err(node.error("credits are off; add a [credits] section with prices"))
            }
            node => node.as_ref().map(credits).transpose(),
        };
        Ok(Group {
            name: table.key().to_owned(),
            agents: list("agents")?,
            servers: list("mcp")?,
            apps: list("apps")?,
            browser: table.optional("browser")?,
            own_servers: table.optional("own_servers")?,
            private_networks: table.optional("private_networks")?.unwrap_or(false),
            shared_budget: amount("credits")?,
            personal_budget: amount("credits_per_person")?,
        })
    };
    file.get("groups").map(|groups| groups.entries()).transpose()?.unwrap_or_default().iter().map(group).collect()
}

pub(super) fn pricing(table: &Node) -> Result<Pricing> {
    table.only_keys(&["per_person", "period", "models", "tools", "voice_per_minute"])?;
    let entries =
        |key| Ok::<_, anyhow::Error>(table.get(key).map(|node| node.entries()).transpose()?.unwrap_or_default());
    let model = |node: &Node| {
        // Without quotes, TOML reads the dot in a model's name as a table inside a table.
        let example =
            "write a name in quotes and prices for a million tokens, such as \"gpt-4.1\" = { input = 2, output = 8 }";
        let (Some(input), Some(output)) = (node.get("input"), node.get("output")) else {
            return Err(node.error(example));
        };
        node.only_keys(&["input", "output", "cache_read", "cache_write"])?;
        let (input, output) = (credits(&input)?, credits(&output)?);
        let cached = |key| node.get(key).as_ref().map_or(Ok(input), credits);
        Ok((
            node.key().to_owned(),
            TokenPrices { input, output, cache_read: cached("cache_read")?, cache_write: cached("cache_write")? },
        ))
    };
    let tool = |node: &Node| {
        let glob = Glob::new(node.key().trim()).ok().filter(|_| node.key().contains(['.', '*', '?']));
        let example =
            || node.error("write source.tool in quotes and a price, such as \"sidelight.browser_action\" = 2");
        Ok((glob.ok_or_else(example)?.compile_matcher(), credits(node)?))
    };
    Ok(Pricing {
        per_person: table.get("per_person").as_ref().map(credits).transpose()?,
        voice_per_minute: table.get("voice_per_minute").as_ref().map(credits).transpose()?.filter(|price| *price > 0),
        period: table.optional("period")?.unwrap_or(Period::Month),
        models: entries("models")?.iter().map(model).collect::<Result<_>>()?,
        tools: entries("tools")?.iter().map(tool).collect::<Result<_>>()?,
    })
}

/// `None` for ever.
pub(super) fn retention_days(file: &Node) -> Result<Option<u32>> {
    let Some(table) = file.get("audit") else { return Ok(Some(USUAL_RETENTION_DAYS)) };
    table.only_keys(&["retention_days"])?;
    let days = table.get("retention_days").map_or(Ok(USUAL_RETENTION_DAYS), |node| whole_number(&node, 0, 36_500))?;
    Ok(Some(days).filter(|days| *days > 0))
}

/// A list, or one name alone.
fn names(node: &Node) -> Result<Vec<String>> {
    let names = match node.value()? {
        serde_json::Value::String(name) => vec![name],
        list => serde_json::from_value(list).map_err(|_| node.error("write a list of names in quotes"))?,
    };
    Ok(names.iter().map(|name| name.trim().to_owned()).collect())
}

fn credits(node: &Node) -> Result<Amount> {
    let number = node.value::<serde_json::Value>()?.as_f64().filter(|number| (0.0..=MOST_CREDITS).contains(number));
    let amount =
        number.map(|number| (to_millionths(number), number)).filter(|(amount, number)| *amount > 0 || *number == 0.0);
    Ok(amount
        .ok_or_else(|| node.error(format!("write 0, or a number from 0.000001 to {MOST_CREDITS}, without quotes")))?
        .0)
}

fn whole_number(node: &Node, least: u32, most: u32) -> Result<u32> {
    let number = node.value::<u32>().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| node.error(format!("write a whole number from {least} to {most}")))
}
