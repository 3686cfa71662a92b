//! Many tools: which few a prompt carries, and how `find_tools` ranks the rest.

use std::collections::{BTreeMap, HashMap};

use rust_stemmers::{Algorithm, Stemmer};
use serde_json::json;
use sidelight_protocol::ToolResult;
use sidelight_threads::{Scope, clip};

use crate::{catalogue::Tool, fence};

/// The most tools that every model API accepts in one request.
const MOST_LISTED: usize = 128;
const WITH_SCHEMA: usize = 8;
const WITHOUT_SCHEMA: usize = 20;
const READ_CHARS: usize = 2000;

/// Each word of a line is a weaker match for the others.
const ALIKE: &str = "create add new make open insert
delete remove drop erase destroy
update edit change modify set rename
get read fetch show view retrieve
list all browse show
search find query look lookup
send post write publish
run execute trigger start launch
stop cancel abort close
folder directory
repo repository
mail email
picture image photo
issue ticket bug
user person people member";
const FILLERS: &str = "a an and are for from i in is it me my of on or please that the this to tool tools with";

/// Takes out the sources that the prompt has no room for, the largest first, and says what they are. The tools of
/// what is on the person's screen always stay.
pub(crate) fn keep_few(tools: &mut Vec<Tool>, scope: &Scope, most: usize) -> Option<String> {
    let stays = |tool: &Tool| {
        tool.is_built_in() || tool.surface_id().is_some() || scope.app_id.as_deref() == Some(tool.source_id())
    };
    let mut sizes = BTreeMap::<String, usize>::new();
    tools
        .iter()
        .filter(|tool| !stays(tool))
        .for_each(|tool| *sizes.entry(tool.source_id().to_owned()).or_default() += 1);
    let (mut sizes, mut listed) = (Vec::from_iter(sizes), 0);
    sizes.sort_by_key(|(_, size)| *size);
    sizes.retain(|(_, size)| {
        listed += size;
        listed > most
    });
    tools.retain(|tool| stays(tool) || sizes.iter().all(|(id, _)| id != tool.source_id()));
    // Two of the built-in tools are the way to any others.
    tools.sort_by_key(|tool| (!tool.is_built_in(), !stays(tool)));
    tools.truncate(MOST_LISTED);
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    let names: Vec<String> = sizes.iter().map(|(id, size)| format!("{id} ({size})")).collect();
    (!names.is_empty()).then(|| format!(" These sources' tools are only found here: {}.", names.join(", ")))
}

pub(crate) fn find_tools(tools: &[&Tool], query: &str) -> ToolResult {
    let texts: Vec<[String; 2]> = tools.iter().map(|tool| texts_of(tool)).collect();
    let is_search = query.contains(char::is_alphanumeric);
    let mut found: Vec<&Tool> = if is_search {
        rank(&texts, clip(query, 500)).into_iter().map(|at| tools[at]).collect()
    } else {
        tools.to_vec()
    };
    found.splice(..0, tools.iter().copied().filter(|tool| [&*tool.name, &tool.real_name].contains(&query.trim())));
    let mut seen = std::collections::HashSet::new();
    found.retain(|tool| seen.insert(&tool.name));
    if found.is_empty() {
        return ToolResult::text("No tool matches. Call find_tools with no query to list them all.");
    }
    let with_schema = match found.len() {
        _ if is_search => WITH_SCHEMA,
        count @ ..=WITHOUT_SCHEMA => count,
        _ => 0,
    };
    let line = |(place, tool): (usize, &&Tool)| {
        let (name, about) = (&tool.name, &tool.definition.description);
        match place {
            _ if place < with_schema => {
                json!({"name": name, "description": about, "inputSchema": tool.definition.input_schema})
            }
            _ if is_search => json!({"name": name, "description": clip(about, 100)}),
            _ => json!({"name": name}),
        }
    };
    let shown = if is_search { WITH_SCHEMA + WITHOUT_SCHEMA } else { usize::MAX };
    let lines: Vec<String> = found.iter().take(shown).enumerate().map(|entry| line(entry).to_string()).collect();
    let hint = if found.len() > with_schema { " Search for a name to get its schema." } else { "" };
    ToolResult::text(format!("Tools found: {}.{hint}\n{}", found.len(), fence("find_tools", &lines.join("\n"))))
}

/// Its names, and what else it says of itself.
fn texts_of(tool: &Tool) -> [String; 2] {
    let definition = &tool.definition;
    let parameters = definition.input_schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
    let about = [&definition.title, tool.source_name(), clip(&definition.description, READ_CHARS)];
    [tool.real_name.clone(), about.into_iter().chain(parameters.map(String::as_str)).collect::<Vec<_>>().join(" ")]
}

/// Also splits camelCase, and takes each character of an ideographic script for a word.
fn stems(stemmer: &Stemmer, text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for c in text.chars() {
        let is_break = (c.is_uppercase() && last.is_lowercase()) || c.max(last) >= '\u{3040}';
        spaced.extend(is_break.then_some(' ').into_iter().chain([c]));
        last = c;
    }
    let is_kept = |word: &&str| !word.is_empty() && !FILLERS.split(' ').any(|filler| filler == *word);
    let of = |text: &str| {
        let lowered = text.to_lowercase();
        lowered
            .split(|c: char| !c.is_alphanumeric())
            .filter(is_kept)
            .map(|word| stemmer.stem(word).into())
            .collect::<Vec<_>>()
    };
    // GitHub is also one word.
    let (mut all, whole) = (of(&spaced), of(text));
    all.extend(whole.into_iter().filter(|word| !all.contains(word)).collect::<Vec<_>>());
    all
}

/// BM25, in which a word of the name counts thrice. Returns the places of those that match, the best first.
fn rank(texts: &[[String; 2]], query: &str) -> Vec<usize> {
    let stemmer = Stemmer::create(Algorithm::English);
    let counted = |[name, about]: &[String; 2]| {
        let mut counts = HashMap::<String, f64>::new();
        for (text, weight) in [(name, 3.0), (about, 1.0)] {
            stems(&stemmer, text).into_iter().for_each(|stem| *counts.entry(stem).or_default() += weight);
        }
        (counts.values().sum::<f64>(), counts)
    };
    let tools: Vec<_> = texts.iter().map(counted).collect();
    let usual_length = tools.iter().map(|(length, _)| length).sum::<f64>() / tools.len() as f64;
    let groups: Vec<Vec<String>> = ALIKE.lines().map(|line| stems(&stemmer, line)).collect();
    let mut scores = vec![0.0; tools.len()];
    for term in stems(&stemmer, query) {
        let alike: Vec<&String> = groups.iter().filter(|group| group.contains(&term)).flatten().collect();
        let likeness = |stem: &String| match () {
            () if *stem == term => 1.0,
            () if alike.contains(&stem) || (term.len() >= 3 && stem.starts_with(&term)) => 0.25,
            () => 0.0,
        };
        let best =
            |counts: &HashMap<String, f64>| counts.iter().map(|(stem, n)| n * likeness(stem)).fold(0.0, f64::max);
        let counts: Vec<f64> = tools.iter().map(|(_, counts)| best(counts)).collect();
        let having = counts.iter().filter(|count| **count > 0.0).count() as f64;
        let rarity = (1.0 + (tools.len() as f64 - having + 0.5) / (having + 0.5)).ln();
        for ((score, count), (length, _)) in scores.iter_mut().zip(counts).zip(&tools) {
            *score += rarity * count / (count + 1.2 * (0.5 + 0.5 * length / usual_length));
        }
    }
    let mut places: Vec<usize> = (0..tools.len()).filter(|at| scores[*at] > 0.0).collect();
    places.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    places
}
