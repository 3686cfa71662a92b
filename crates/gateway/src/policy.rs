//! The operator's `[policy]`: globs over `source.tool`.

use globset::{GlobBuilder, GlobMatcher};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Deny,
    Ask,
    Allow,
}

#[derive(Debug, thiserror::Error)]
#[error("\"{pattern}\" is not a valid pattern: {reason}")]
pub struct PolicyError {
    pub pattern: String,
    reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Strongest first.
    rules: Vec<(GlobMatcher, Rule)>,
    editable: Vec<(GlobMatcher, Vec<String>)>,
}

impl Policy {
    pub fn new(allow: &[String], ask: &[String], deny: &[String]) -> Result<Self, PolicyError> {
        let mut rules = Vec::new();
        for (patterns, rule) in [(deny, Rule::Deny), (ask, Rule::Ask), (allow, Rule::Allow)] {
            for pattern in patterns {
                rules.push((matcher(pattern)?, rule));
            }
        }
        Ok(Self { rules, editable: Vec::new() })
    }

    /// Lets a person change these arguments of the matching tools as they approve a call.
    pub fn let_edit(&mut self, pattern: &str, arguments: Vec<String>) -> Result<(), PolicyError> {
        self.editable.push((matcher(pattern)?, arguments));
        Ok(())
    }

    pub(crate) fn rule(&self, tool: &str) -> Option<Rule> {
        self.rules.iter().find(|(glob, _)| glob.is_match(tool)).map(|(_, rule)| *rule)
    }

    pub(crate) fn editable(&self, tool: &str) -> Vec<String> {
        self.editable.iter().filter(|(glob, _)| glob.is_match(tool)).flat_map(|(_, keys)| keys.clone()).collect()
    }
}

fn matcher(pattern: &str) -> Result<GlobMatcher, PolicyError> {
    let glob = GlobBuilder::new(pattern.trim()).literal_separator(false).build();
    let glob = glob.map_err(|error| PolicyError { pattern: pattern.to_owned(), reason: error.kind().to_string() })?;
    Ok(glob.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deny_beats_ask_and_ask_beats_allow() {
        let policy = Policy::new(&["db.*".into()], &["db.write*".into()], &["*.write_all".into()]).unwrap();
        assert_eq!(policy.rule("db.read/rows"), Some(Rule::Allow));
        assert_eq!(policy.rule("db.write_one"), Some(Rule::Ask));
        assert_eq!(policy.rule("db.write_all"), Some(Rule::Deny));
        assert_eq!(policy.rule("dbx.read"), None);
    }
}
