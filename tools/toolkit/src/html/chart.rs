//! Charts. Series differ in their dashes as well as in their colours, which are Okabe and Ito's.

use super::page::{Html, escape};
use plotters::prelude::*;
use std::ops::Range;

const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
/// The length of a dash, by series; 0 draws a full line.
const DASHES: [u32; 4] = [0, 8, 2, 14];
const GREY: RGBColor = RGBColor(110, 118, 130);
/// A longer series is thinned, which keeps a page small.
const MOST_POINTS: usize = 1500;

type Points = Vec<(f64, f64)>;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Line,
    Dots,
    /// Rings that point something out.
    Marks,
    /// A thin grey line with no name.
    Guide,
    /// An outline to fill.
    Band,
}

pub struct Chart {
    /// What the axes show, with their units.
    axes: [String; 2],
    series: Vec<(String, Style, Points)>,
}

fn extent(numbers: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), number| {
        (low.min(number), high.max(number))
    });
    let room = if high > low {
        (high - low) * margin
    } else {
        1.0
    };
    if high >= low {
        low - room..high + room
    } else {
        0.0..1.0
    }
}

impl Chart {
    pub fn new(across: &str, up: &str) -> Chart {
        Chart {
            axes: [across, up].map(String::from),
            series: Vec::new(),
        }
    }

    fn add(
        mut self,
        name: &str,
        style: Style,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Chart {
        let points: Points = points
            .into_iter()
            .filter(|point| point.0.is_finite() && point.1.is_finite())
            .collect();
        let step = points.len().div_ceil(MOST_POINTS).max(1);
        self.series.push((
            name.to_string(),
            style,
            points.into_iter().rev().step_by(step).rev().collect(),
        ));
        self
    }

    pub fn line(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Chart {
        self.add(name, Style::Line, points)
    }

    pub fn dots(self, points: impl IntoIterator<Item = (f64, f64)>) -> Chart {
        self.add("", Style::Dots, points)
    }

    pub fn marks(self, points: impl IntoIterator<Item = (f64, f64)>) -> Chart {
        self.add("", Style::Marks, points)
    }

    pub fn guide(self, points: [(f64, f64); 2]) -> Chart {
        self.add("", Style::Guide, points)
    }

    /// A shaded range, by its place across and its low and high ends.
    pub fn band(self, ranges: &[(f64, f64, f64)]) -> Chart {
        let (lows, highs) = (
            ranges.iter().map(|range| (range.0, range.1)),
            ranges.iter().rev().map(|range| (range.0, range.2)),
        );
        self.add("", Style::Band, lows.chain(highs))
    }

    fn plot(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let points = || self.series.iter().flat_map(|series| &series.2);
        let area = SVGBackend::with_string(svg, (440, 290)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .margin_right(20)
            .x_label_area_size(44)
            .y_label_area_size(66)
            .build_cartesian_2d(
                extent(points().map(|point| point.0), 0.01),
                extent(points().map(|point| point.1), 0.05),
            )?;
        let (font, short) = (("sans-serif", 17), |number: &f64| {
            (format!("{number:.6}").parse().unwrap_or(0.0) + 0.0f64).to_string()
        });
        // Epochs and depths have no halves.
        let is_whole = points().all(|point| point.0.fract() == 0.0);
        chart
            .configure_mesh()
            .x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .x_labels(7)
            .y_labels(7)
            .x_label_formatter(&|number| {
                if is_whole && short(number).contains('.') {
                    String::new()
                } else {
                    short(number)
                }
            })
            .y_label_formatter(&short)
            .max_light_lines(0)
            .bold_line_style(RGBColor(227, 231, 236))
            .axis_style(GREY)
            .label_style(font)
            .axis_desc_style(font)
            .draw()?;
        let mut lines = 0;
        for (_, style, points) in &self.series {
            let (color, dash, points) = (
                COLORS[lines % COLORS.len()],
                DASHES[lines % DASHES.len()],
                points.iter().copied(),
            );
            match style {
                Style::Dots => chart.draw_series(
                    points
                        .clone()
                        .map(|point| Circle::new(point, 2, color.mix(0.35).filled())),
                )?,
                Style::Marks => chart.draw_series(
                    points
                        .clone()
                        .map(|point| Circle::new(point, 6, COLORS[1].stroke_width(2))),
                )?,
                Style::Guide => chart.draw_series(LineSeries::new(points.clone(), GREY))?,
                Style::Band => chart.draw_series([Polygon::new(
                    points.clone().collect::<Points>(),
                    color.mix(0.18),
                )])?,
                Style::Line if dash == 0 => {
                    chart.draw_series(LineSeries::new(points.clone(), color.stroke_width(2)))?
                }
                Style::Line => chart.draw_series(DashedLineSeries::new(
                    points.clone(),
                    dash,
                    4,
                    color.stroke_width(2),
                ))?,
            };
            if *style == Style::Line && points.len() <= 16 {
                chart.draw_series(points.map(|point| Circle::new(point, 3, color.filled())))?;
            }
            lines += usize::from(*style == Style::Line);
        }
        area.present()
    }

    pub fn draw(&self, caption: &str) -> Html {
        let mut svg = String::new();
        self.plot(&mut svg)
            .expect("drawing into a string cannot fail");
        let key = |(index, series): (usize, &(String, Style, Points))| {
            let (RGBColor(red, green, blue), dash) =
                (COLORS[index % COLORS.len()], DASHES[index % DASHES.len()]);
            let dashes = if dash > 0 {
                format!("stroke-dasharray=\"{dash} 4\"")
            } else {
                String::new()
            };
            let sample = format!(
                "<svg viewBox=\"0 0 26 10\"><path d=\"M0 5H26\" stroke=\"rgb({red},{green},{blue})\" stroke-width=\"3\" {dashes}/></svg>"
            );
            if series.0.is_empty() {
                String::new()
            } else {
                format!("<span>{sample} {}</span>", escape(&series.0))
            }
        };
        let legend: String = self
            .series
            .iter()
            .filter(|series| series.1 == Style::Line)
            .enumerate()
            .map(key)
            .collect();
        Html(format!("{svg}<div class=legend>{legend}</div>")).captioned(caption)
    }
}
