use std::collections::{BTreeMap, HashSet};

use proptest::{collection, prelude::*};
use sidelight_testkit::mutated_text;

use super::*;

fn name() -> impl Strategy<Value = String> {
    prop_oneof!["[aA. é_-]{0,3}", "[sS]idelight[.!]?", "sidelight[- ]mcp", "\\PC{0,80}"]
}

/// Values of every kind under the keys that matter, with references both whole and broken.
fn settings() -> impl Strategy<Value = Value> {
    let text = "(\\$\\{|\\{|\\}|env:|file:|:-|TOKEN|~|/|é| |http://a|local|sse){0,5}".prop_map(Value::from);
    let leaf = prop_oneof![6 => text, 1 => any::<Option<bool>>().prop_map(Value::from), 1 => Just(json!(1.5))];
    let key = "type|command|command|args|env|envFile|cwd|url|headers|oauth|scopes|disabled";
    leaf.prop_recursive(2, 16, 3, move |inner| {
        prop_oneof![
            1 => collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => collection::btree_map(key, inner, 0..3).prop_map(Value::from_iter),
        ]
    })
}

/// Each server's address says which entry it came from.
fn ids_by_entry(home: &Home, files: &[BTreeMap<String, bool>], reversed: bool) -> BTreeMap<String, String> {
    let names: Vec<String> = (0..files.len()).map(|file| format!("{file}.json")).collect();
    for (file, entries) in files.iter().enumerate() {
        let entry = |(index, (name, is_good)): (usize, (&String, &bool))| {
            (name.clone(), if *is_good { json!({"url": format!("http://a/{file}/{index}")}) } else { json!({}) })
        };
        let mut entries: Vec<_> = entries.iter().enumerate().map(entry).collect();
        if reversed {
            entries.reverse();
        }
        home.write(&names[file], json!({"mcpServers": Value::from_iter(entries)}).to_string());
    }
    let config = home.import(&names.iter().map(String::as_str).collect::<Vec<_>>());
    config.servers.iter().map(|server| (describe(server)["url"].to_string(), server.id.clone())).collect()
}

proptest! {
    #![proptest_config(sidelight_testkit::seeded())]

    #[test]
    fn ids_are_legal_distinct_and_stable(
        files in collection::vec(collection::btree_map(name(), any::<bool>(), 0..6), 1..4),
    ) {
        let home = Home::new();
        let ids = ids_by_entry(&home, &files, false);
        let good = files.iter().flat_map(BTreeMap::values).filter(|is_good| **is_good).count();
        prop_assert_eq!(ids.values().collect::<HashSet<_>>().len(), good);
        for id in ids.values() {
            let is_legal = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
            prop_assert!(is_legal && !id.is_empty() && !id.eq_ignore_ascii_case("sidelight"), "{}", id);
        }
        // Neither another order, nor mending the bad entries, nor a further file moves an id.
        let mut mended = files.clone();
        mended.iter_mut().flat_map(BTreeMap::values_mut).for_each(|is_good| *is_good = true);
        mended.push(mended[0].clone());
        let later = ids_by_entry(&Home::new(), &mended, true);
        prop_assert!(ids.iter().all(|(entry, id)| later.get(entry) == Some(id)), "{:?} became {:?}", ids, later);
    }

    #[test]
    fn any_entry_is_read_or_named_and_leaves_its_neighbour_alone(top in "mcpServers|servers|mcp", entry in settings()) {
        let home = Home::new();
        home.write("a.json", json!({top: {"any": entry, "good": {"url": "http://a"}}}).to_string());
        let config = home.import(&["a.json"]);
        prop_assert_eq!(&home.describe(&config)["good"], &json!({"url": "http://a/"}));
        let skipped = config.skipped.iter().map(|skipped| skipped.name.as_deref().unwrap_or_default());
        let mut names: Vec<&str> = skipped.chain(ids(&config)).collect();
        names.sort_unstable();
        prop_assert_eq!(names, ["any", "good"]);
    }

    #[test]
    fn fuzz_a_damaged_file_gives_legal_servers_or_reasons_and_spares_the_next_file(
        text in mutated_text(SAMPLES.iter().filter(|(name, _)| name.contains(".json")).map(|(name, _)| sample(name)).collect()),
        variables in mutated_text(vec![sample("shop.env")]),
    ) {
        let home = Home::new();
        home.write("shop/.vscode/mcp.json", text);
        home.write("shop/.env", variables);
        home.write("next.json", json!({"mcpServers": {"spared": {"url": "http://a"}}}).to_string());
        let config = home.import(&["shop/.vscode/mcp.json", "next.json"]);
        prop_assert_eq!(&home.describe(&config)["spared"], &json!({"url": "http://a/"}));
        prop_assert_eq!(ids(&config).into_iter().collect::<HashSet<_>>().len(), config.servers.len());
        prop_assert!(ids(&config).concat().chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)));
        prop_assert!(config.skipped.iter().all(|skipped| !skipped.reason.is_empty() && !skipped.reason.contains("t0ken")));
    }
}
