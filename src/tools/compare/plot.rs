//! Plots the states generated against the depth, on a logarithmic scale.

use indicatif::HumanCount;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::tools::compare::{Measurement, Method};

const CHART_WIDTH: u32 = 620;
const LEGEND_WIDTH: u32 = 200;
const MIN_HEIGHT: u32 = 420;
const LEGEND_ROW_HEIGHT: i32 = 22;
const MARGIN: i32 = 16;
const FONT: (&str, u32) = ("sans-serif", 16);
/// Chosen to be distinguishable with red-green color blindness.
const COLORS: [RGBColor; 7] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// One method's measurements, in ascending order of depth.
pub struct Series<'a> {
    pub method: &'a Method,
    pub measurements: Vec<Measurement>,
}

impl<'a> Series<'a> {
    pub fn new(method: &'a Method) -> Series<'a> {
        Series {
            method,
            measurements: Vec::new(),
        }
    }

    pub fn has_reached_limit(&self) -> bool {
        (self.measurements.iter()).any(|measurement| measurement.means.is_err())
    }
}

/// Returns `(depth, mean states generated)`, or `None` if a limit was reached.
fn to_point(measurement: &Measurement) -> Option<(u32, f64)> {
    let means = measurement.means.ok()?;
    // A logarithmic axis has no zero.
    Some((measurement.depth, means.generated_count.max(1.0)))
}

/// Methods past the end of [`COLORS`] reuse a color with a lower opacity.
fn select_style(method_index: usize) -> ShapeStyle {
    let opacity = 0.5f64.powi((method_index / COLORS.len()) as i32);
    let color = COLORS[method_index % COLORS.len()].mix(opacity);
    color.filled().stroke_width(2)
}

/// `all_series` must have at least one measurement.
pub fn render_plot(all_series: &[Series]) -> String {
    let legend_height = 2 * MARGIN + (all_series.len() as i32 + 1) * LEGEND_ROW_HEIGHT;
    let height = MIN_HEIGHT.max(legend_height as u32);
    let mut svg = String::new();
    let backend = SVGBackend::with_string(&mut svg, (CHART_WIDTH + LEGEND_WIDTH, height));
    draw_plot(backend.into_drawing_area(), all_series).expect("drawing to a `String` cannot fail");
    svg
}

fn draw_plot(area: Area, all_series: &[Series]) -> DrawResult {
    area.fill(&WHITE)?;
    let (chart_area, legend_area) = area.split_horizontally(CHART_WIDTH);
    draw_chart(&chart_area, all_series)?;
    draw_legend(&legend_area, all_series)?;
    area.present()
}

fn draw_chart(area: &Area, all_series: &[Series]) -> DrawResult {
    let measurements = all_series.iter().flat_map(|series| &series.measurements);
    let depths = measurements.clone().map(|measurement| measurement.depth);
    let min_depth = depths.clone().min().expect("there is a measurement");
    let max_depth = depths.max().expect("there is a measurement");
    let counts = measurements.filter_map(to_point).map(|(_, count)| count);
    // At least a factor of 3 above the points, which leaves space for the limit markers.
    let axis_end = 10f64.powf((3.0 * counts.fold(1.0, f64::max)).log10().ceil());

    let depth_range = min_depth.saturating_sub(1)..max_depth + 1;
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN)
        .x_label_area_size(44)
        .y_label_area_size(116)
        .build_cartesian_2d(depth_range, (1.0..axis_end).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("Depth (minimum moves)")
        .y_desc("Mean states generated")
        .x_labels(14)
        .y_labels(axis_end.log10().round() as usize + 1)
        .y_label_formatter(&|count| HumanCount(count.round() as u64).to_string())
        .label_style(FONT)
        .light_line_style(TRANSPARENT)
        .draw()?;

    let mut marker_offset = 0;
    for (index, series) in all_series.iter().enumerate() {
        let style = select_style(index);
        let is_limited = |measurement: &Measurement| measurement.means.is_err();
        // The line is interrupted at each depth that has no mean.
        for segment in series.measurements.split(is_limited) {
            let points = segment.iter().filter_map(to_point);
            chart.draw_series(LineSeries::new(points, style).point_size(3))?;
        }
        for measurement in series.measurements.iter().filter(|item| is_limited(item)) {
            let anchor = EmptyElement::at((measurement.depth, axis_end));
            chart.draw_series([anchor + Cross::new((0, marker_offset), 4, style)])?;
        }
        marker_offset += 10 * i32::from(series.has_reached_limit());
    }
    Ok(())
}

fn draw_legend(area: &Area, all_series: &[Series]) -> DrawResult {
    let draw_label = |text: &str, y: i32| area.draw(&Text::new(text, (28, y - 5), FONT));
    let mut y = MARGIN + LEGEND_ROW_HEIGHT / 2;
    for (index, series) in all_series.iter().enumerate() {
        area.draw(&PathElement::new([(0, y), (20, y)], select_style(index)))?;
        draw_label(&series.method.name, y)?;
        y += LEGEND_ROW_HEIGHT;
    }
    if all_series.iter().any(Series::has_reached_limit) {
        area.draw(&Cross::new((10, y), 4, BLACK.stroke_width(2)))?;
        draw_label("limit reached, no value", y)?;
    }
    Ok(())
}
