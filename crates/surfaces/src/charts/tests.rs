use std::collections::BTreeMap;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};
use sidelight_protocol::{Chart, ChartScale, Limits};

use super::{Charts, read, telling::confirmation};

const DAY: f64 = 86_400_000.0;

/// The chart and what the model is told, or the refusal. `more` adds to the arguments or replaces them.
fn attempt(kind: &str, data: Value, more: Value) -> Result<(Chart, String), String> {
    let mut arguments = json!({"type": kind, "data": data, "x": "x", "y": ["y"]}).as_object().unwrap().clone();
    arguments.extend(more.as_object().cloned().unwrap_or_default());
    read(&arguments, 1000).map(|(chart, notes)| (chart.clone(), confirmation(&chart, &notes)))
}

fn over(xs: Value) -> Value {
    xs.as_array().unwrap().iter().enumerate().map(|(y, x)| json!({"x": x, "y": y})).collect()
}

fn of(ys: Value) -> Value {
    ys.as_array().unwrap().iter().enumerate().map(|(x, y)| json!({"x": x, "y": y})).collect()
}

/// By series and label.
fn drawn(chart: &Chart) -> BTreeMap<(String, String), f64> {
    let points = chart.series.iter().flat_map(|series| {
        let point = |(row, value): (&usize, &Option<f64>)| {
            Some(((series.name.clone(), chart.x.labels[*row].clone()), (*value)?))
        };
        series.rows.iter().zip(&series.values).filter_map(point)
    });
    points.collect()
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let written = json!([" 12.5 ", "1,234,567.5", "−3", "+4", "1e3", ".5", "N/A", "", null, "-", "NaN"]);
    let (chart, told) = attempt("line", of(written), json!({})).unwrap();
    let read = json!([12.5, 1_234_567.5, -3.0, 4.0, 1000.0, 0.5, null, null, null, null, null]);
    assert_eq!(json!(chart.series[0].values), read);
    assert!(told.contains(r#""1,234,567.5" was read as 1234567.5"#) && told.contains("5 missing values"), "{told}");

    for (written, prefix, suffix) in
        [(json!(["-$1,200", "$-1200", 0]), "$", ""), (json!(["-1200 %", "-1200%", 0]), "", "%")]
    {
        let series = attempt("bar", of(written), json!({})).unwrap().0.series.remove(0);
        assert_eq!((json!(series.values), &*series.unit.prefix), (json!([-1200.0, -1200.0, 0.0]), prefix));
        assert_eq!(series.unit.suffix, suffix);
    }
}

#[test]
fn a_value_with_two_readings_or_none_is_refused_by_row_and_field() {
    let values =
        json!(["1,5", "0,125", "1.234,5", "12,34,567", "1.2M", "12 kg", "(500)", "inf", "--1", 1e300, true, [1]]);
    for value in values.as_array().unwrap() {
        let why = attempt("line", of(json!([1, value])), json!({})).unwrap_err();
        assert!(why.starts_with(&format!("data[1].y is {value}, which is not a number")), "{why}");
    }
}

#[test]
fn dates_are_sorted_and_spaced_by_time() {
    let (chart, _) = attempt("line", over(json!(["1970-02", "1970/1/3", "1970-01-01 6:00"])), json!({})).unwrap();
    assert_eq!((chart.x.scale, &chart.x.values), (ChartScale::Time, &vec![0.25 * DAY, 2.0 * DAY, 31.0 * DAY]));
    assert_eq!(chart.series[0].values, [Some(2.0), Some(1.0), Some(0.0)]);

    let zoned = json!(["1970-01-01T12:00:00+06:00", "1970-01-01T00:00:00.000Z", "1970-01-01 12:00:00 UTC"]);
    let axis = attempt("line", over(zoned), json!({})).unwrap().0.x;
    assert_eq!((axis.values, &*axis.zone), (vec![0.25 * DAY, 0.5 * DAY, 0.75 * DAY], "UTC+06:00"));
}

#[test]
fn x_is_measured_only_where_it_has_one_reading() {
    for (kind, xs, scale, labels) in [
        ("line", json!([2021, "1990", 2020.0]), ChartScale::Number, json!(["1990", "2020", "2021"])),
        ("line", json!(["03/04/2024", "01/05/2024"]), ChartScale::Category, json!(["03/04/2024", "01/05/2024"])),
        (
            "line",
            json!(["2010-11", "2011-12", "2012-13"]),
            ChartScale::Category,
            json!(["2010-11", "2011-12", "2012-13"]),
        ),
        ("line", json!([1, 2, "3+"]), ChartScale::Category, json!(["1", "2", "3+"])),
        ("area", json!(["10115", "01067"]), ChartScale::Category, json!(["10115", "01067"])),
        ("bar", json!([2021, 2019, 2020]), ChartScale::Category, json!(["2021", "2019", "2020"])),
        ("bar", json!(["2024-01", "2024-02", "Total"]), ChartScale::Category, json!(["2024-01", "2024-02", "Total"])),
        ("bar", json!(["2024-01"]), ChartScale::Time, json!(["2024-01"])),
        ("scatter", json!([2, 1, 2]), ChartScale::Number, json!(["1", "2", "2"])),
    ] {
        let axis = attempt(kind, over(xs.clone()), json!({})).unwrap().0.x;
        assert_eq!((axis.scale, json!(axis.labels)), (scale, labels), "{xs}");
    }
}

#[test]
fn a_category_that_the_first_series_skips_keeps_its_place() {
    let rows = [("a", "Jan"), ("a", "Mar"), ("b", "Jan"), ("b", "Feb"), ("b", "Mar")];
    let data = rows.iter().map(|(team, x)| json!({"team": team, "x": x, "y": 1})).collect();
    let (chart, _) = attempt("line", data, json!({"series": "team"})).unwrap();
    assert_eq!((json!(chart.x.labels), &chart.series[0].rows), (json!(["Jan", "Feb", "Mar"]), &vec![0, 2]));
}

#[test]
fn arguments_are_taken_as_models_write_them() {
    let data = json!([{"\u{feff}Month": "Jan", "a": 1, "b": 2}]);
    for y in [json!(["a", "B", "a"]), json!("a, b"), json!(r#"["a","b"]"#)] {
        let (chart, _) =
            attempt("bar", data.clone(), json!({"x": "month", "y": y, "series": "", "title": null})).unwrap();
        assert_eq!(chart.series.iter().map(|series| &*series.name).collect::<Vec<_>>(), ["a", "b"]);
    }
}

#[test]
fn a_scatter_charts_points_are_named_by_a_spare_field() {
    let data = json!([{"id": "7", "land": "Peru", "x": 2, "y": 1}, {"id": "8", "land": "Chad", "x": 1, "y": 1}]);
    assert_eq!(attempt("scatter", data, json!({})).unwrap().0.names.unwrap().values, ["Chad", "Peru"]);
}

#[test]
fn what_was_assumed_is_told() {
    let two = json!([{"x": 1, "y": "$5", "z": "5%"}]);
    for (kind, data, more, note) in [
        ("line", two.clone(), json!({"stacked": true}), "It is not stacked"),
        ("line", two, json!({"y": ["y", "z"]}), "different units, but share one axis"),
        ("bar", over(json!([2, 1])), json!({}), "in the order given, not sorted"),
        ("line", json!([{"time": 1_700_000_000, "y": 1}]), json!({"x": "time"}), "drawn as plain numbers"),
        (
            "area",
            json!([{"x": 1, "y": 1}, {"x": 2, "y": 1, "z": 1}]),
            json!({"y": ["y", "z"], "stacked": true}),
            "1 missing value,",
        ),
    ] {
        let told = attempt(kind, data, more).unwrap().1;
        assert!(told.contains(note), "{told}");
    }
}

#[test]
fn a_refusal_says_where_the_fault_is_and_what_to_do() {
    let one = || json!([{"x": "Jan", "y": 1, "revenue": 2}]);
    let regions = json!([{"x": "Jan", "region": "N", "y": 1}, {"x": "Jan", "region": "S", "y": 1}]);
    let slip = json!([{"x": 1, "sales": 1}, {"x": 2, "slaes": 1}]);
    let crowd = |rows: usize, groups| (0..rows).map(|x| json!({"x": x, "y": 1, "z": 1, "g": x % groups})).collect();
    let stack = || json!({"y": ["y", "z"], "stacked": true});
    for (kind, data, more, expected) in [
        ("pie", one(), json!({}), r#"type is "pie", and must be bar, line"#),
        ("bar", json!([]), json!({}), "at least one row"),
        ("bar", json!([["Jan", 1]]), json!({}), r#"data[0] is ["Jan",1], and a row must be an object"#),
        ("bar", one(), json!({"y": "revenu"}), r#"Did you mean "revenue"? The fields are "x", "y", "revenue""#),
        ("bar", one(), json!({"y": [1, 2]}), "y must name one or more fields"),
        ("bar", one(), json!({"y": "x"}), "in both x and y"),
        ("bar", one(), json!({"stack": true}), "Did you mean stacked?"),
        ("bar", one(), json!({"color": "x"}), "Did you mean series?"),
        ("bar", json!([{"x": 1, "y": "Jan"}]), json!({}), "try swapping them"),
        ("bar", regions, json!({}), r#"data[0] and data[1] both have x "Jan". They differ in "region": to draw"#),
        ("line", over(json!(["2024-01-05", "2024/1/5"])), json!({}), "Sum or average them first"),
        ("line", slip, json!({"y": "sales"}), r#"data[1] has "slaes" where other rows have "sales""#),
        ("bar", over(json!(["a", null])), json!({}), "data[1].x is missing"),
        ("bar", over(json!(["a".repeat(501)])), json!({}), "at most 500 characters"),
        ("line", over(json!(["2023-02-27", "2023-02-28", "2023-02-29"])), json!({}), r#"data[2].x is "2023-02-29""#),
        ("line", over(json!(["2024-01-01T10:00Z", "2024-01-01T11:00"])), json!({}), "in every row or in none"),
        ("line", over(json!([1, 2, "n/a"])), json!({}), r#"data[2].x is "n/a", and most rows have a number"#),
        ("scatter", over(json!([1, 2, "many"])), json!({}), r#"data[2].x is "many""#),
        ("bar", of(json!([0.4, "40%"])), json!({}), r#"data[0].y is 0.4, but data[1].y is "40%""#),
        ("bar", of(json!([null, ""])), json!({}), "no number in any row"),
        ("bar", json!([{"x": 1, "y": "$1", "z": "1%"}]), stack(), "cannot be stacked"),
        ("area", json!([{"x": 1, "y": 1, "z": -1}]), stack(), "cannot mix negative and positive"),
        ("line", crowd(21, 21), json!({"series": "g"}), "more than 20 series"),
        ("line", crowd(1001, 1), json!({}), "1001 points, and a chart can have at most 1000 (limits.chart_points)"),
        ("line", crowd(501, 1), json!({"y": ["y", "z"]}), "1002 points"),
        ("bar", crowd(501, 2), json!({"series": "g"}), "1002 points"),
    ] {
        let why = attempt(kind, data, more).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
}

#[test]
fn the_model_gets_a_few_lines_and_the_app_gets_the_data() {
    let data: Value = (0..50_000).map(|x| json!({"x": x, "y": x * 2})).collect();
    let arguments = json!({"type": "line", "data": data, "x": "x", "y": "y"});
    let result = Charts::new(|| Ok(String::new()), Limits::default()).render(arguments.as_object().unwrap());
    let told = r#"Drew a line chart of "y", with 50000 points from 0 to 99998. Its x axis has numbers, from "0" to "49999". There is no need to repeat the data."#;
    assert_eq!((result.joined_text().as_str(), &result.structured_content), (told, &None));
    assert_eq!(result.meta.unwrap()["sidelight/chart"]["series"][0]["values"][49_999], 99_998.0);
}

fn any_cell() -> impl Strategy<Value = Value> {
    prop_oneof![
        4 => (-3..4).prop_map(Value::from),
        1 => any::<f64>().prop_map(Value::from),
        2 => "[-−$€%0-9,.e ]{0,6}".prop_map(Value::from),
        2 => "(0000|2024|9999)[-/][01]?[0-3](-[0-3][01]([T ][0-2]?3:00(Z|-23:59)?)?)?".prop_map(Value::from),
        1 => prop::sample::select(vec![json!(null), json!(true), json!([]), json!("é".repeat(400))]),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 512, rng_seed: RngSeed::Fixed(7410), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_value_is_drawn_at_its_own_x_in_long_or_wide_form_and_any_order(
        points in prop::collection::btree_map((0..3_usize, 1..28_usize), -5000..5000_i32, 1..40)
            .prop_map(Vec::from_iter)
            .prop_shuffle(),
        kind in prop::sample::select(vec!["bar", "line", "area", "scatter"]),
        x_form in prop::sample::select(vec!["", "2024-02-", "item "]),
        as_text in any::<bool>(),
    ) {
        let expected: BTreeMap<_, _> =
            points.iter().map(|((s, x), y)| ((format!("s{s}"), format!("{x_form}{x}")), f64::from(*y))).collect();
        let (mut long, mut wide, mut names) = (Vec::new(), Vec::<Value>::new(), Vec::new());
        for ((s, x), y) in &points {
            let (s, x, y) = (format!("s{s}"), format!("{x_form}{x}"), if as_text { json!(format!("${y}")) } else { json!(y) });
            long.push(json!({"x": x, "s": s, "y": y}));
            match wide.iter_mut().find(|row| row["x"] == x) {
                Some(row) => row[&s] = y,
                None => wide.push(json!({"x": x, &s: y})),
            }
            if !names.contains(&s) {
                names.push(s);
            }
        }
        for (data, more) in [(long, json!({"series": "s"})), (wide, json!({"y": names}))] {
            prop_assert_eq!(&drawn(&attempt(kind, data.into(), more).unwrap().0), &expected);
        }
    }

    #[test]
    fn any_rows_give_a_sound_chart_or_a_short_refusal(
        rows in prop::collection::vec(prop::collection::btree_map("[xxyysY]", any_cell(), 2..6), 1..4),
        kind in prop::sample::select(vec!["bar", "line", "area", "scatter"]),
        series in prop::sample::select(vec!["", "s"]),
        stacked in any::<bool>(),
    ) {
        match attempt(kind, json!(rows), json!({"series": series, "stacked": stacked})) {
            Err(why) => prop_assert!(why.chars().count() < 500, "{}", why),
            Ok((chart, told)) => {
                prop_assert!(told.chars().count() < 1000, "{}", told);
                prop_assert!(chart.x.values.is_sorted() && chart.x.values.len() == chart.x.labels.len());
                for series in &chart.series {
                    prop_assert!(series.rows.is_sorted_by(|a, b| a < b) && series.rows.len() == series.values.len());
                    prop_assert!(series.rows.iter().all(|row| *row < chart.x.values.len()));
                    prop_assert!(series.values.iter().flatten().chain(&chart.x.values).all(|value| value.is_finite()));
                }
            }
        }
    }
}
