//! The series: one for each field of `y`, in each group of rows that `series` makes.

use std::collections::BTreeMap;

use serde_json::Value;
use sidelight_protocol::{ChartKind, ChartNames, ChartSeries};
use sidelight_threads::clip;

use super::{
    cells::{self, Amount},
    request::{MOST_SERIES, Request, too_many_points},
    telling::{counted, place, quote, shown},
};

pub(super) struct Groups {
    names: Vec<String>,
    pub of_row: Vec<usize>,
}

pub(super) fn groups(request: &Request) -> Result<Groups, String> {
    let Some(field) = request.series else {
        return Ok(Groups { names: vec![String::new()], of_row: vec![0; request.rows.len()] });
    };
    let mut groups = Groups { names: Vec::new(), of_row: Vec::new() };
    for row in 0..request.rows.len() {
        let name = cells::label(request.cell(row, field)?, row, field)?;
        let group = groups.names.iter().position(|known| *known == name).unwrap_or(groups.names.len());
        if group == groups.names.len() {
            groups.names.push(name);
        }
        if groups.names.len() * request.y.len() > MOST_SERIES {
            return Err(format!(
                "{} makes more than {MOST_SERIES} series, which is the most that a chart can have. Keep the largest \
                 and sum the rest as \"Other\", or leave series out",
                quote(field)
            ));
        }
        groups.of_row.push(group);
    }
    Ok(groups)
}

pub(super) fn read(
    request: &Request,
    groups: &Groups,
    places: &[usize],
    notes: &mut Vec<String>,
) -> Result<Vec<ChartSeries>, String> {
    let columns: Vec<_> = request.y.iter().map(|field| column(request, field, notes)).collect::<Result<_, _>>()?;
    let mut all = Vec::new();
    for (group, group_name) in groups.names.iter().enumerate() {
        for (field, amounts) in request.y.iter().zip(&columns) {
            let rows = || (0..places.len()).filter(|row| groups.of_row[*row] == group);
            let unit = cells::shared_unit(rows().filter_map(|row| Some((row, amounts[row]?))));
            let unit = unit.map_err(|rows| mixed_units(request, field, rows))?;
            let mut row_at = BTreeMap::new();
            for row in rows() {
                let known = row_at.entry(places[row]).or_insert(row);
                match (amounts[*known], amounts[row]) {
                    (Some(_), Some(_)) if *known != row => return Err(repeated_x(request, *known, row)),
                    (None, Some(_)) => *known = row,
                    _ => {}
                }
            }
            let name = match (request.series, request.y.len()) {
                (None, _) => (*field).to_owned(),
                (Some(_), 1) => group_name.clone(),
                (Some(_), _) => format!("{group_name} · {field}"),
            };
            let values = row_at.values().map(|row| amounts[*row].map(|amount| amount.value)).collect();
            all.push(ChartSeries { name, unit: unit.into(), rows: row_at.into_keys().collect(), values });
        }
    }
    Ok(all)
}

fn column(request: &Request, field: &str, notes: &mut Vec<String>) -> Result<Vec<Option<Amount>>, String> {
    let mut amounts = Vec::new();
    let mut doubtful = None;
    for row in 0..request.rows.len() {
        let cell = request.cell(row, field)?;
        let amount = cells::amount(cell);
        match amount {
            None if !cells::is_gap(cell) => return Err(not_a_number(request, row, field, cell)),
            Some(amount) if doubtful.is_none() && cell.as_str().is_some_and(|text| text.contains(',')) => {
                doubtful = Some(format!("{} was read as {}.", shown(cell), cells::short(amount.value)));
            }
            _ => {}
        }
        amounts.push(amount);
    }
    if amounts.iter().all(Option::is_none) {
        return Err(format!("{} has no number in any row", quote(field)));
    }
    notes.extend(doubtful);
    Ok(amounts)
}

fn not_a_number(request: &Request, row: usize, field: &str, cell: &Value) -> String {
    let is_text = |cell: &Value| cell.as_str().is_some_and(|text| !text.contains(|c: char| c.is_ascii_digit()));
    let advice = if is_text(cell) && request.rows[row].get(request.x).and_then(cells::amount).is_some() && row == 0 {
        "Labels go in x and numbers in y, so try swapping them"
    } else {
        "Write a plain number such as 1234.5, with its unit in yLabel, or null for a gap"
    };
    format!("{} is {}, which is not a number that can be drawn. {advice}", place(row, field), shown(cell))
}

fn mixed_units(request: &Request, field: &str, rows: [usize; 2]) -> String {
    let [first, second] = rows.map(|row| format!("{} is {}", place(row, field), shown(&request.rows[row][field])));
    format!("{first}, but {second}. Give plain numbers in one unit")
}

fn repeated_x(request: &Request, first: usize, second: usize) -> String {
    let (a, b) = (request.rows[first], request.rows[second]);
    let tells_apart = |field: &&str| a.get(*field).is_some_and(|value| value.is_string() && *value != b[*field]);
    let advice = match (request.series, request.unused_fields(second).find(tells_apart)) {
        (None, Some(field)) => {
            format!("They differ in {0}: to draw a series for each, set series to {0}", quote(field))
        }
        _ => "Sum or average them first, or use a scatter chart".to_owned(),
    };
    let same = [Some(request.x), request.series].into_iter().flatten();
    let same: Vec<String> = same.map(|field| format!("{} {}", clip(field, 60), shown(&b[field]))).collect();
    format!("data[{first}] and data[{second}] both have {}. {advice}", same.join(" and "))
}

/// Refuses what would mislead or take too long to draw, and notes how missing values look.
pub(super) fn check_drawable(
    kind: ChartKind,
    stacked: bool,
    series: &[ChartSeries],
    rows: usize,
    most_points: usize,
    notes: &mut Vec<String>,
) -> Result<(), String> {
    let values = || series.iter().flat_map(|series| &series.values);
    // Bars and stacks keep a place for each series at every x.
    let points = if stacked || kind == ChartKind::Bar { rows * series.len() } else { values().count() };
    if points > most_points {
        return Err(too_many_points(points, most_points));
    }
    let mut measured = series.iter().filter(|series| series.values.iter().flatten().any(|value| *value != 0.0));
    if let Some(first) = measured.next()
        && let Some(other) = measured.find(|other| other.unit != first.unit)
    {
        let clash = format!("{} and {} have different units", quote(&first.name), quote(&other.name));
        if stacked {
            return Err(format!("{clash}, so they cannot be stacked"));
        }
        notes.push(format!("{clash}, but share one axis."));
    }
    let has = |sign: fn(&f64) -> bool| values().flatten().any(sign);
    if stacked && kind == ChartKind::Area && has(|value| *value < 0.0) && has(|value| *value > 0.0) {
        return Err("stacked areas cannot mix negative and positive values. Use stacked bars or lines".into());
    }
    let missing = points - values().flatten().count();
    if missing > 0 {
        let fate = if stacked { "adding nothing to the stack" } else { "left blank" };
        notes.push(format!("It has {}, {fate}.", counted(missing, "missing value")));
    }
    Ok(())
}

/// A field of text that the chart does not otherwise use, such as a country, says which point is which.
pub(super) fn point_names(request: &Request, places: &[usize]) -> Option<ChartNames> {
    let is_name =
        |field: &&str| request.rows[0][*field].is_string() && cells::amount(&request.rows[0][*field]).is_none();
    let field = request.unused_fields(0).find(is_name).filter(|_| request.kind == ChartKind::Scatter)?;
    let mut values = vec![String::new(); places.len()];
    for (row, place) in request.rows.iter().zip(places) {
        values[*place] = row.get(field).and_then(|cell| cells::label(cell, 0, field).ok()).unwrap_or_default();
    }
    Some(ChartNames { field: field.to_owned(), values })
}
