//! Scatter plots: the marks that are on at first, drawn in characters, with a key.

use rpc_plugin_api::views::{Axis, Point, Position, Reading, Scatter};

use crate::footnotes::Footnotes;
use crate::line::{Line, Style, width_of};
use crate::numbers::{brief, quantity};
use crate::page::Page;
use crate::strips::range_of;

const HEIGHT: usize = 16;
/// Room for the y axis's figures.
const MARGIN: usize = 8;
/// A braille character holds two by four dots.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

pub fn write(page: &mut Page, scatter: &Scatter, footnotes: &mut Footnotes) {
    let is_off = |tag| scatter.facets.iter().any(|facet| facet.tags.contains(tag) && !facet.initially_on.contains(tag));
    let lines: Vec<_> = scatter.lines.iter().filter(|line| !line.tags.iter().any(is_off)).collect();
    let mut points: Vec<&Point> = scatter.points.iter().filter(|point| point.primary).collect();
    let point_count = points.len();
    points.truncate((page.settings.top_count as usize).min(26));

    let corners = lines.iter().flat_map(|line| &line.through);
    let positions: Vec<&Position> = corners.chain(points.iter().map(|point| &point.at)).collect();
    let x = Scale::over(&scatter.x, &mut positions.iter().map(|at| at.x));
    let y = Scale::over(&scatter.y, &mut positions.iter().map(|at| at.y));
    if let (Some(x), Some(y)) = (x, y) {
        let width = page.prose_width() - MARGIN - 1;
        let mut plot = Plot { x, y, width, dots: vec![0; width * HEIGHT], letters: vec![None; width * HEIGHT] };
        lines
            .iter()
            .for_each(|line| line.through.windows(2).for_each(|ends| plot.connect(&ends[0], &ends[1], line.dashed)));
        points.iter().enumerate().rev().for_each(|(index, point)| plot.mark(&point.at, letter(index)));
        page.paragraph(Style::Dim, &axis_title(&scatter.y));
        plot.write(page);
        page.item(Line::spaces(MARGIN + 1), Style::Dim, &axis_title(&scatter.x));
    }

    for (index, point) in points.iter().enumerate() {
        let label = point.kernel.as_ref().map_or(&point.label, |kernel| &kernel.short_name);
        let mut text = format!("{label} at {}", coordinates(&point.at));
        if let Some(before) = &point.came_from {
            text += &format!(", from {}", coordinates(before));
        }
        page.item(Line::of(Style::Heading, &format!("{} ", letter(index))), Style::Plain, &text);
        if !point.readings.is_empty() {
            page.item(Line::spaces(2), Style::Dim, &listed(&point.readings, page.decimals(), footnotes));
        }
    }
    if point_count > points.len() {
        page.paragraph(Style::Dim, &format!("The first {} of {point_count} points are drawn.", points.len()));
    }
    let key = |line: &&rpc_plugin_api::views::Line| match listed(&line.readings, page.decimals(), footnotes) {
        readings if readings.is_empty() => line.label.clone(),
        readings => format!("{} ({readings})", line.label),
    };
    let keys: Vec<String> = lines.iter().map(key).collect();
    if !keys.is_empty() {
        page.item(Line::of(Style::Accent, "⠒ "), Style::Dim, &keys.join("; "));
    }
}

fn letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

fn coordinates(at: &Position) -> String {
    format!("({}, {})", brief(at.x), brief(at.y))
}

fn listed(readings: &[Reading], decimals: usize, footnotes: &mut Footnotes) -> String {
    let text = |reading: &Reading| {
        format!("{} {}{}", reading.label, quantity(reading, decimals), footnotes.mark(&reading.label, &reading.cell))
    };
    readings.iter().map(text).collect::<Vec<_>>().join(", ")
}

fn axis_title(axis: &Axis) -> String {
    let unit = axis.unit.as_ref().map_or(String::new(), |unit| format!(" ({})", unit.label));
    format!("{}{unit}{}", axis.title, if axis.logarithmic { ", log scale" } else { "" })
}

/// An axis's ends, as exponents of ten if it is logarithmic.
struct Scale {
    logarithmic: bool,
    low: f64,
    high: f64,
}

impl Scale {
    fn over(axis: &Axis, values: &mut dyn Iterator<Item = f64>) -> Option<Self> {
        let logarithmic = axis.logarithmic;
        let [low, high] = range_of(&mut values.map(|value| if logarithmic { value.log10() } else { value }))?;
        let [low, high] = if logarithmic { [low.floor(), high.ceil()] } else { [low.min(0.0), high] };
        Some(Self { logarithmic, low, high: if high > low { high } else { low + 1.0 } })
    }

    fn fraction(&self, value: f64) -> f64 {
        (if self.logarithmic { value.log10() } else { value } - self.low) / (self.high - self.low)
    }

    /// The figures to print along it, each with the one of `cells` that it falls in.
    fn ticks(&self, cells: usize) -> Vec<(usize, String)> {
        let steps = if self.logarithmic { (self.high - self.low) as usize } else { 4 };
        let tick = |step: usize| {
            let at = self.low + (self.high - self.low) * step as f64 / steps as f64;
            let value = if self.logarithmic { 10f64.powi(at as i32) } else { at };
            ((step * cells / steps).min(cells - 1), brief(value))
        };
        (0..=steps).map(tick).collect()
    }
}

struct Plot {
    x: Scale,
    y: Scale,
    width: usize,
    /// For each character, from the bottom left.
    dots: Vec<u8>,
    letters: Vec<Option<char>>,
}

impl Plot {
    /// The character that holds a position given as fractions of the axes, and its dot there.
    fn locate(&self, x: f64, y: f64) -> Option<(usize, u8)> {
        let dot = |fraction: f64, count: usize| {
            (0.0..=1.0).contains(&fraction).then(|| ((fraction * count as f64) as usize).min(count - 1))
        };
        let (x, y) = (dot(x, 2 * self.width)?, dot(y, 4 * HEIGHT)?);
        Some((y / 4 * self.width + x / 2, DOTS[3 - y % 4][x % 2]))
    }

    fn connect(&mut self, from: &Position, to: &Position, dashed: bool) {
        let (x, y) = (self.x.fraction(from.x), self.y.fraction(from.y));
        let (across, up) = (self.x.fraction(to.x) - x, self.y.fraction(to.y) - y);
        let steps = 2 * self.width.max(2 * HEIGHT);
        for step in (0..=steps).filter(|step| !dashed || step % 8 < 4) {
            let along = step as f64 / steps as f64;
            if let Some((cell, dot)) = self.locate(x + across * along, y + up * along) {
                self.dots[cell] |= dot;
            }
        }
    }

    fn mark(&mut self, at: &Position, letter: char) {
        if let Some((cell, _)) = self.locate(self.x.fraction(at.x), self.y.fraction(at.y)) {
            self.letters[cell] = Some(letter);
        }
    }

    fn write(&self, page: &mut Page) {
        let ticks = self.y.ticks(HEIGHT);
        for row in (0..HEIGHT).rev() {
            let tick = ticks.iter().find(|(at, _)| *at == row).map(|(_, figure)| figure.as_str());
            let mut line = Line::default();
            line.append_ending_at(MARGIN, &Line::of(Style::Dim, tick.unwrap_or("")));
            line.push(Style::Dim, if tick.is_some() { "┤" } else { "│" });
            for cell in row * self.width..(row + 1) * self.width {
                match (self.letters[cell], char::from_u32(0x2800 + u32::from(self.dots[cell]))) {
                    (Some(letter), _) => line.repeat(Style::Warning, letter, 1),
                    (None, Some(dots)) if self.dots[cell] != 0 => line.repeat(Style::Accent, dots, 1),
                    _ => line.push(Style::Plain, " "),
                };
            }
            page.line(&line);
        }
        let (mut axis, mut figures) = (Line::spaces(MARGIN), Line::default());
        axis.push(Style::Dim, "└");
        for (at, figure) in self.x.ticks(self.width) {
            let at = MARGIN + 1 + at;
            let start = (at - width_of(&figure) / 2).min(MARGIN + 1 + self.width - width_of(&figure));
            if start > figures.width() {
                axis.repeat(Style::Dim, '─', at.saturating_sub(axis.width())).push(Style::Dim, "┬");
                figures.pad_to(start).push(Style::Dim, &figure);
            }
        }
        axis.repeat(Style::Dim, '─', (MARGIN + 1 + self.width).saturating_sub(axis.width()));
        page.lines(&[axis, figures]);
    }
}
