//! A `.env` file. As in VS Code, nothing in it is expanded.

use std::collections::BTreeMap;

use super::Reading;

pub(super) fn parse(text: &str) -> Reading<BTreeMap<String, String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut variables = BTreeMap::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if !rest.starts_with('#') {
            let line = || 1 + text[..text.len() - rest.len()].matches('\n').count();
            let (name, value, after) = assignment(rest).map_err(|why| format!("line {}: {why}", line()))?;
            variables.insert(name.to_owned(), value);
            rest = after;
        }
        rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
    }
    Ok(variables)
}

/// The name, the value, and what follows the value.
fn assignment(text: &str) -> Result<(&str, String, &str), &'static str> {
    let text = text.strip_prefix("export ").unwrap_or(text);
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    let split = text.split_once(['=', ':']).map(|(name, value)| (name.trim_matches([' ', '\t']), value));
    let (name, value) = split.filter(|(name, _)| is_name(name)).ok_or("write NAME=value")?;
    let value = value.trim_start_matches([' ', '\t']);
    let Some(quote) = value.chars().next().filter(|c| "\"'`".contains(*c)) else {
        let (value, after) = value.split_at(value.find(['#', '\n']).unwrap_or(value.len()));
        return Ok((name, value.trim().to_owned(), after));
    };
    let inside = &value[1..];
    let end =
        inside.match_indices(quote).map(|(end, _)| end).find(|end| quote != '"' || !inside[..*end].ends_with('\\'));
    let end = end.ok_or("a quote is not closed")?;
    let (value, after) = (&inside[..end], inside[end + 1..].trim_start_matches([' ', '\t']));
    if !after.is_empty() && !after.starts_with(['#', '\n']) {
        return Err("there is text after the closing quote");
    }
    let value = match quote {
        '"' => value.replace("\\n", "\n").replace("\\r", "\r").replace("\\\"", "\""),
        _ => value.to_owned(),
    };
    Ok((name, value, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_write_it() {
        let text =
            "# keys\nexport A=1 # one\n\n B = 'x # $A\\n'\nC=\"two\nlines\\n\\\"\" # c\nD=\nE=https://h/?a=b\nF: é";
        let expected =
            [("A", "1"), ("B", "x # $A\\n"), ("C", "two\nlines\n\""), ("D", ""), ("E", "https://h/?a=b"), ("F", "é")];
        for ending in ["\n", "\r\n", "\r"] {
            let variables = parse(&text.replace('\n', ending)).unwrap();
            assert_eq!(variables, expected.map(|(name, value)| (name.into(), value.into())).into());
        }
    }

    #[test]
    fn a_bad_line_is_named_and_not_quoted() {
        assert_eq!(parse("A=1\nsk-secret\nB=2").unwrap_err(), "line 2: write NAME=value");
        assert_eq!(parse("\n\nA='sk-secret").unwrap_err(), "line 3: a quote is not closed");
        assert_eq!(parse("A=\"open\nB=\"2\"").unwrap_err(), "line 1: there is text after the closing quote");
    }
}
