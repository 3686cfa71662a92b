//! Variables in the operator's files.

use crate::Environment;

/// Replaces `${NAME}` and `${NAME:-fallback}`. `$${` stands for `${`.
pub(super) fn expand(text: &str, environment: &Environment) -> Result<String, String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            expanded.extend([before, "${"]);
            rest = after;
            continue;
        }
        let (reference, after) = after.split_once('}').ok_or("a ${ has no }; write $${ for those two characters")?;
        let (name, fallback) =
            reference.split_once(":-").map_or((reference, None), |(name, fallback)| (name, Some(fallback)));
        let value = environment.get(name).map(String::as_str).filter(|value| !value.is_empty()).or(fallback);
        expanded.extend([before, value.ok_or_else(|| format!("the variable {name} is not set"))?]);
        rest = after;
    }
    Ok(expanded + rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_value_is_not_expanded_again() {
        let environment = Environment::from([("A".into(), "${B}".into())]);
        assert_eq!(expand("$1 ${A} ${B:-b} ${C:-}", &environment).unwrap(), "$1 ${B} b ");
    }

    proptest! {
        #![proptest_config(sidelight_testkit::seeded())]

        #[test]
        fn any_text_can_be_written(text in "[${}:a é-]{0,12}") {
            prop_assert_eq!(expand(&text.replace("${", "$${"), &Environment::new()), Ok(text));
        }
    }
}
