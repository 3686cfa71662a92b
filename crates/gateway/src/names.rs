//! The names that a model sees, which must fit `[A-Za-z0-9_-]{1,64}`.

use std::collections::HashMap;

use crate::BUILT_IN_SOURCE;

const LONGEST: usize = 64;
const SUFFIX: usize = 8;

/// One distinct name for each distinct `(source, tool)`, whatever their order.
pub(crate) fn model_names(tools: &[(&str, &str)]) -> Vec<String> {
    let plain: Vec<String> = tools.iter().map(|(source, tool)| plain_name(source, tool)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for name in &plain {
        *uses.entry(name).or_default() += 1;
    }
    let name = |((source, tool), plain): (&(&str, &str), &String)| {
        if *source == BUILT_IN_SOURCE || (plain.len() <= LONGEST && uses[plain.as_str()] == 1) {
            return plain.clone();
        }
        let hash = sidelight_store::hash(format!("{source}\0{tool}"));
        format!("{}_{}", &plain[..plain.len().min(LONGEST - SUFFIX - 1)], &hash[..SUFFIX])
    };
    tools.iter().zip(&plain).map(name).collect()
}

fn plain_name(source: &str, tool: &str) -> String {
    if source == BUILT_IN_SOURCE {
        return tool.to_owned();
    }
    let clean = |text: &str| {
        let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-'));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    };
    format!("{}_{}", clean(source), clean(tool))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_stay_plain_where_they_can() {
        let names = model_names(&[("Web Search (Beta)", "find"), ("sidelight", "show_view"), ("show", "view")]);
        assert_eq!(names[..2], ["Web_Search_Beta_find", "show_view"]);
        assert!(names[2].starts_with("show_view_"));
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn names_are_legal_distinct_and_independent_of_order(
            tools in prop::collection::btree_set(("[ab _.é]{1,3}", "[ab _.]{1,3}|a{68}[ab]{2}"), 1..30),
        ) {
            let mut tools: Vec<(&str, &str)> = tools.iter().map(|(source, tool)| (&**source, &**tool)).collect();
            let mut names = model_names(&tools);
            for name in &names {
                prop_assert!((1..=64).contains(&name.len()));
                prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)));
            }
            prop_assert_eq!(names.iter().collect::<HashSet<_>>().len(), tools.len());
            tools.reverse();
            names.reverse();
            prop_assert_eq!(model_names(&tools), names);
        }
    }
}
