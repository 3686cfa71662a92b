//! A checked chart, as `render_chart` hands it to its app.

wire! {
    pub struct Chart {
        pub kind: ChartKind,
        pub title: String,
        pub stacked: bool,
        pub x: ChartAxis,
        pub y_title: String,
        pub series: Vec<ChartSeries>,
        /// What a scatter chart's points are called.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub names: Option<ChartNames>,
    }

    /// It has one entry for each row of the chart's table.
    pub struct ChartAxis {
        pub field: String,
        pub title: String,
        pub scale: ChartScale,
        /// A number, a category's place, or milliseconds since 1970 on the clock of `zone`. They never fall. Bars are
        /// evenly spaced whatever these are.
        pub values: Vec<f64>,
        /// As they were written.
        pub labels: Vec<String>,
        pub unit: ChartUnit,
        /// Such as `UTC+02:00`. It is empty for times that name none.
        pub zone: String,
    }

    pub struct ChartSeries {
        pub name: String,
        pub unit: ChartUnit,
        /// The rows in which it has an entry, in order.
        pub rows: Vec<usize>,
        /// One for each of `rows`. Null is a gap.
        pub values: Vec<Option<f64>>,
    }

    #[derive(Default)]
    pub struct ChartUnit {
        pub prefix: String,
        pub suffix: String,
    }

    pub struct ChartNames {
        pub field: String,
        pub values: Vec<String>,
    }
}

wire_enum! {
    #[derive(Copy)]
    pub enum ChartKind {
        Bar,
        Line,
        Area,
        Scatter,
    }

    #[derive(Copy)]
    pub enum ChartScale {
        Category,
        Number,
        Time,
    }
}
