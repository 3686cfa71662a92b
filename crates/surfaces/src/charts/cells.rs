//! One value of one row, as a number, a time or a label.

use jiff::{fmt::temporal::Pieces, tz::Offset};
use serde_json::Value;
use sidelight_protocol::ChartUnit;

use super::telling::{place, shown};

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
const NO_VALUE: [&str; 10] = ["", "-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null"];
const LONGEST_LABEL: usize = 500;
/// Sums and ranges of such numbers stay finite.
const LARGEST: f64 = 1e100;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Unit {
    before: Option<char>,
    after: Option<char>,
}

impl From<Unit> for ChartUnit {
    fn from(unit: Unit) -> Self {
        Self { prefix: unit.before.into_iter().collect(), suffix: unit.after.into_iter().collect() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub value: f64,
    pub unit: Unit,
}

pub(super) struct Moment {
    /// Milliseconds since 1970, on the clock as it was written.
    pub on_clock: f64,
    pub offset: Option<Offset>,
}

pub(super) fn is_gap(cell: &Value) -> bool {
    let is_word_for_it = |text: &str| NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    cell.is_null() || cell.as_str().is_some_and(is_word_for_it)
}

pub(super) fn label(cell: &Value, row: usize, field: &str) -> Result<String, String> {
    let label = match cell {
        Value::String(text) => text.trim().to_owned(),
        Value::Number(number) if number.is_f64() => number.as_f64().map(short).unwrap_or_default(),
        Value::Number(_) | Value::Bool(_) => cell.to_string(),
        _ => String::new(),
    };
    match label.chars().count() {
        0 => Err(format!("{} is {}, and needs a label or a number", place(row, field), shown(cell))),
        1..=LONGEST_LABEL => Ok(label),
        _ => Err(format!("{} is too long: a label can have at most {LONGEST_LABEL} characters", place(row, field))),
    }
}

/// A data frame writes the year 2020 as `2020.0`.
pub(super) fn short(value: f64) -> String {
    if value == 0.0 || (1e-7..1e21).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

pub(super) fn amount(cell: &Value) -> Option<Amount> {
    let amount = match cell {
        Value::Number(number) => Amount { value: number.as_f64()?, unit: Unit::default() },
        Value::String(text) => written_amount(text)?,
        _ => return None,
    };
    // Adding zero turns -0 into 0.
    (amount.value.abs() <= LARGEST).then_some(Amount { value: amount.value + 0.0, ..amount })
}

/// Such as `-$1,200.50` or `45 %`. A decimal comma is refused, since it could be taken for thousands.
fn written_amount(text: &str) -> Option<Amount> {
    let text = text.trim().replace('−', "-");
    let (sign, rest) = text.strip_prefix('-').map_or(("", text.as_str()), |rest| ("-", rest));
    let before = rest.chars().next().filter(|first| CURRENCIES.contains(first));
    let rest = &rest[before.map_or(0, char::len_utf8)..];
    let after = rest.chars().next_back().filter(|last| before.is_none() && (*last == '%' || CURRENCIES.contains(last)));
    let digits = rest[..rest.len() - after.map_or(0, char::len_utf8)].trim();
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_group = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let in_thousands = whole.trim_start_matches(['+', '-']).split_once(',').is_none_or(|(first, rest)| {
        let is_first = (1..=3).contains(&first.len()) && is_group(first) && !first.starts_with('0');
        is_first && rest.split(',').all(|group| group.len() == 3 && is_group(group))
    });
    let value: f64 = format!("{sign}{}", digits.replace(',', "")).parse().ok()?;
    (in_thousands && !fraction.contains(',')).then_some(Amount { value, unit: Unit { before, after } })
}

/// The unit of all the amounts, or two rows that disagree: 0.4 beside "40%" has no one meaning. Zero fits any unit.
pub(super) fn shared_unit(amounts: impl Iterator<Item = (usize, Amount)>) -> Result<Unit, [usize; 2]> {
    let mut telling = amounts.filter(|(_, amount)| amount.value != 0.0);
    let Some((first_row, first)) = telling.next() else { return Ok(Unit::default()) };
    telling.find(|(_, amount)| amount.unit != first.unit).map_or(Ok(first.unit), |(row, _)| Err([first_row, row]))
}

/// A month, a day or a time, with the year first. In any other order a date has two readings.
pub(super) fn moment(text: &str) -> Option<Moment> {
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
    let date = match date.split(['-', '/']).collect::<Vec<_>>()[..] {
        [year, month] if year.len() == 4 && time.is_empty() => format!("{year}-{month:0>2}-01"),
        [year, month, day] if year.len() == 4 => format!("{year}-{month:0>2}-{day:0>2}"),
        _ => return None,
    };
    let padding = if time.find(':') == Some(1) { "0" } else { "" };
    let time = time.replace(" UTC", "Z").replace(' ', "");
    let iso = if time.is_empty() { date } else { format!("{date}T{padding}{time}") };
    let pieces = Pieces::parse(&iso).ok()?;
    let on_clock = Offset::UTC.to_timestamp(pieces.date().to_datetime(pieces.time().unwrap_or_default())).ok()?;
    Some(Moment { on_clock: on_clock.as_microsecond() as f64 / 1000.0, offset: pieces.to_numeric_offset() })
}

/// Such as 2019-20. Those from 2000-01 to 2011-12 look like months too.
pub(super) fn is_season(text: &str) -> bool {
    let years = text.split_once(['-', '/']).filter(|(from, to)| from.len() == 4 && to.len() == 2);
    years.is_some_and(|(from, to)| from.parse::<u16>().is_ok_and(|from| to.parse() == Ok((from + 1) % 100)))
}
