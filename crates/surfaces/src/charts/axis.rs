//! The x axis: whether it holds times, numbers or categories, and where each row of the data lies on it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use jiff::tz::Offset;
use sidelight_protocol::{ChartAxis, ChartKind, ChartScale, JsonObject};

use super::{
    cells::{self, Unit},
    request::Request,
    telling::{place, quote},
};

/// A value for each row of the data.
struct Measured {
    scale: ChartScale,
    values: Vec<f64>,
    unit: Unit,
    zone: String,
}

/// The axis, and for each row of the data its row in the chart.
pub(super) fn read(
    request: &Request,
    groups: &[usize],
    notes: &mut Vec<String>,
) -> Result<(ChartAxis, Vec<usize>), String> {
    let label = |row| cells::label(request.cell(row, request.x)?, row, request.x);
    let labels: Vec<String> = (0..request.rows.len()).map(label).collect::<Result<_, _>>()?;
    let as_categories = || Measured {
        scale: ChartScale::Category,
        values: places_in_given_order(&labels, groups).into_iter().map(|place| place as f64).collect(),
        unit: Unit::default(),
        zone: String::new(),
    };
    let measured = match (request.kind, measure(request, &labels)) {
        (ChartKind::Bar, Ok(Some(measured))) => for_bars(measured, as_categories(), request.x, notes),
        (ChartKind::Bar, _) | (_, Ok(None)) => as_categories(),
        (_, Ok(Some(measured))) => measured,
        (_, Err(why)) => return Err(why),
    };
    if measured.scale == ChartScale::Number && request.kind != ChartKind::Bar && is_timestamp(request.x, &measured) {
        notes.push(format!("{} is drawn as plain numbers. For a time axis, write YYYY-MM-DD.", quote(request.x)));
    }

    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by(|a, b| measured.values[*a].total_cmp(&measured.values[*b]));
    let mut axis = ChartAxis {
        field: request.x.to_owned(),
        title: request.x_title.unwrap_or_default().to_owned(),
        scale: measured.scale,
        values: Vec::new(),
        labels: Vec::new(),
        unit: measured.unit.into(),
        zone: measured.zone,
    };
    let mut places = vec![0; labels.len()];
    for row in order {
        if request.kind == ChartKind::Scatter || axis.values.last() != Some(&measured.values[row]) {
            axis.values.push(measured.values[row]);
            axis.labels.push(labels[row].clone());
        }
        places[row] = axis.values.len() - 1;
    }
    Ok((axis, places))
}

/// Bars keep the order that they are given, which may be a ranking.
fn for_bars(measured: Measured, categories: Measured, field: &str, notes: &mut Vec<String>) -> Measured {
    let mut by_place: Vec<(f64, f64)> = categories.values.iter().copied().zip(measured.values.clone()).collect();
    by_place.sort_by(|a, b| a.0.total_cmp(&b.0));
    if by_place.is_sorted_by(|a, b| a.1 <= b.1) {
        return measured;
    }
    notes.push(format!("The bars are in the order given, not sorted by {}.", quote(field)));
    categories
}

/// `None` for categories.
fn measure(request: &Request, labels: &[String]) -> Result<Option<Measured>, String> {
    if labels.iter().all(|label| cells::is_season(label)) {
        return Ok(None);
    }
    let moments: Vec<_> = labels.iter().map(|label| cells::moment(label)).collect();
    if let Some(row) = odd_one_out(&moments) {
        return Err(format!(
            "{} is {}, and most rows have a date there. Write a real one, as YYYY-MM-DD or YYYY-MM-DDTHH:MM:SS",
            place(row, request.x),
            quote(&labels[row])
        ));
    }
    if let Some(moments) = moments.into_iter().collect::<Option<Vec<_>>>() {
        let zone = moments[0].offset;
        if let Some(row) = moments.iter().position(|moment| moment.offset.is_some() != zone.is_some()) {
            return Err(disagreement(request.x, labels, [0, row], "Give a time zone in every row or in none"));
        }
        let ahead = |offset: Option<Offset>| f64::from(offset.map_or(0, Offset::seconds)) * 1000.0;
        let values = moments.iter().map(|moment| moment.on_clock - ahead(moment.offset) + ahead(zone)).collect();
        let zone = zone.map(zone_name).unwrap_or_default();
        return Ok(Some(Measured { scale: ChartScale::Time, values, unit: Unit::default(), zone }));
    }

    // A leading zero marks a code, such as a postcode, unless it pads a month or an hour.
    let is_code = |label: &str| label.len() > 2 && label.starts_with('0') && label.bytes().all(|b| b.is_ascii_digit());
    let amount = |(row, label): (&&JsonObject, &String)| cells::amount(&row[request.x]).filter(|_| !is_code(label));
    let amounts: Vec<_> = request.rows.iter().zip(labels).map(amount).collect();
    // A line may run over 1, 2, 3 and "4+", but not over a number that is missing.
    let is_missing = |row: &usize| cells::is_gap(&request.rows[*row][request.x]);
    if let Some(row) = odd_one_out(&amounts).filter(|row| request.kind == ChartKind::Scatter || is_missing(row)) {
        return Err(format!(
            "{} is {}, and most rows have a number there. Give a number, or leave the row out",
            place(row, request.x),
            quote(&labels[row])
        ));
    }
    let Some(amounts) = amounts.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
    let unit = cells::shared_unit(amounts.iter().copied().enumerate())
        .map_err(|rows| disagreement(request.x, labels, rows, "Give plain numbers in one unit"))?;
    let values = amounts.iter().map(|amount| amount.value).collect();
    Ok(Some(Measured { scale: ChartScale::Number, values, unit, zone: String::new() }))
}

/// The first that could not be read, if most could.
fn odd_one_out<T>(read: &[Option<T>]) -> Option<usize> {
    read.iter().position(Option::is_none).filter(|_| read.iter().flatten().count() * 2 > read.len())
}

fn disagreement(field: &str, labels: &[String], rows: [usize; 2], advice: &str) -> String {
    let [first, second] = rows.map(|row| format!("{} is {}", place(row, field), quote(&labels[row])));
    format!("{first}, but {second}. {advice}")
}

fn zone_name(offset: Offset) -> String {
    let (sign, minutes) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    if minutes == 0 { "UTC".into() } else { format!("UTC{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
}

fn is_timestamp(field: &str, measured: &Measured) -> bool {
    let field = field.to_lowercase();
    let is_named_so = field == "ts" || ["date", "time", "day", "month", "_at"].iter().any(|word| field.contains(word));
    is_named_so && measured.values.iter().all(|value| *value > 190_000.0)
}

/// Each label's place. A series that skips February must not push it to the end, so the series' orders are merged. If
/// they contradict one another, a label goes where it first appears.
fn places_in_given_order(labels: &[String], groups: &[usize]) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut number_of = |label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    let first_seen: Vec<usize> = labels.iter().map(&mut number_of).collect();
    let count = numbers.len();

    let (mut followers, mut waits_for) = (vec![Vec::new(); count], vec![0; count]);
    let mut latest = HashMap::new();
    for (&label, group) in first_seen.iter().zip(groups) {
        if let Some(before) = latest.insert(group, label).filter(|before| *before != label) {
            followers[before].push(label);
            waits_for[label] += 1;
        }
    }
    let mut ready: BinaryHeap<_> = (0..count).filter(|label| waits_for[*label] == 0).map(Reverse).collect();
    let (mut places, mut placed) = (vec![0; count], 0);
    while let Some(Reverse(label)) = ready.pop() {
        places[label] = placed;
        placed += 1;
        for &follower in &followers[label] {
            waits_for[follower] -= 1;
            if waits_for[follower] == 0 {
                ready.push(Reverse(follower));
            }
        }
    }
    if placed < count { first_seen } else { first_seen.into_iter().map(|label| places[label]).collect() }
}
