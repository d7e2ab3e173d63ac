//! The chart: roofs as lines, and each kernel as a point for each memory level.

use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::{Axis, Body, Facet, Line, Point, Position, Reading, Scatter, View};

use crate::SECTION;
use crate::ceilings::{Ceiling, Ceilings, Limit};
use crate::finding::{reading, standing};
use crate::usage::{Numbers, arithmetic};
use crate::verdict::Judged;

const TYPES_AT_FIRST: [&str; 3] = ["FP32", "FP16", "FP8"];
/// The intensities that the lines cover at least.
const LEAST_SPAN: (f64, f64) = (0.01, 1000.0);
/// Two ceilings nearer than this share are drawn as one.
const SAME_LINE: f64 = 0.05;

/// A kernel's place at each level that it moved bytes through.
fn places<'a>(ceilings: &'a Ceilings, judged: &Judged) -> Vec<(&'a str, Position)> {
    let Some(numbers) = judged.numbers else { return Vec::new() };
    let operations = judged.usage.total(ceilings.roofs, numbers, |roof| &roof.amount).as_number();
    let rate = judged.usage.total(ceilings.roofs, numbers, |roof| &roof.rate).as_number();
    let place = |(index, level): (usize, &'a Ceiling)| {
        let at = Position { x: operations? / judged.usage.roofs[index].amount.as_number()?, y: rate? };
        (at.x.is_finite() && at.x > 0.0 && at.y > 0.0).then_some((level.roof.name.as_str(), at))
    };
    ceilings.levels().filter_map(place).collect()
}

/// The data type that most of the kernel's arithmetic time goes to.
fn own_type(judged: &Judged) -> Option<String> {
    let roofs = judged.loads.iter().flat_map(|load| &load.parts).map(|part| part.ceiling.roof);
    roofs.filter(|roof| Numbers::of(roof) == judged.numbers).find_map(arithmetic).map(|it| it.data_type.clone())
}

fn points(ceilings: &Ceilings, judged: &Judged) -> Vec<Point> {
    let (places, Some(numbers)) = (places(ceilings, judged), judged.numbers) else { return Vec::new() };
    // A compute-bound kernel is shown at the level that would limit it next.
    let busiest_level = judged.loads.iter().find(|load| load.is_memory()).map(|load| load.name());
    let primary = busiest_level.or(places.first().map(|(level, _)| *level));
    let bound_by =
        judged.limit().map_or_else(|reason| reason, |load| crate::finding::bound_by(judged, load, load.name()));
    let lower_bound = judged.usage.total(ceilings.roofs, numbers, |roof| &roof.amount).flag;
    let number = |number| Cell { flag: lower_bound.clone(), ..Cell::number(number) };
    let point = |(level, at): (&str, Position)| {
        let mut readings = vec![
            reading(format!("AI {level}"), None, number(at.x), Some(numbers.intensity_unit())),
            reading("Performance", None, number(at.y), Some(numbers.rate_unit())),
            reading("Bound by", None, bound_by.clone(), None),
        ];
        readings.extend(standing(judged));
        readings.extend(own_type(judged).map(|own| reading("Data type", None, Cell::text(own), None)));
        let percent = judged.kernel.percent;
        readings.extend(percent.map(|it| reading("Share of GPU time", None, Cell::number(it), Some(Unit::percent()))));
        Point {
            label: judged.kernel.name.clone(),
            kernel: Some(judged.kernel.link()),
            at,
            came_from: None,
            weight: percent.map_or(0.0, |percent| percent / 100.0),
            tags: vec![level.to_owned()],
            primary: Some(level) == primary,
            readings,
        }
    };
    places.into_iter().map(point).collect()
}

/// A line before its ends are known.
struct Roofline<'a> {
    ceiling: &'a Ceiling<'a>,
    limit: Limit,
    /// It is the ceiling as the counters would show it, beside that of the hardware.
    as_counted: bool,
}

impl Roofline<'_> {
    fn data_type(&self) -> Option<&String> {
        arithmetic(self.ceiling.roof).map(|arithmetic| &arithmetic.data_type)
    }

    fn tag(&self) -> &String {
        self.data_type().unwrap_or(&self.ceiling.roof.name)
    }

    fn readings(&self) -> Vec<Reading> {
        let source = if self.limit.measured { "Measured" } else { "Theoretical" };
        let rate = reading(source, None, Cell::number(self.limit.rate), Some(self.ceiling.rate_unit()));
        let own = self.ceiling.measured.as_ref().filter(|_| self.limit.measured && !self.as_counted);
        let spread = own.and_then(|it| Some(100.0 * (it.high? - it.low?) / it.best));
        let spread = spread.map(|spread| reading("Spread", None, Cell::number(spread), Some(Unit::percent())));
        [rate].into_iter().chain(spread).collect()
    }
}

fn rooflines<'a>(ceilings: &'a Ceilings) -> Vec<Roofline<'a>> {
    let mut rooflines = Vec::new();
    for ceiling in &ceilings.each {
        let apart = |it: &Limit| ceiling.hardware.is_none_or(|other| (it.rate / other.rate - 1.0).abs() > SAME_LINE);
        rooflines.extend(ceiling.hardware.map(|limit| Roofline { ceiling, limit, as_counted: false }));
        rooflines.extend(ceiling.counted.filter(apart).map(|limit| Roofline { ceiling, limit, as_counted: true }));
    }
    rooflines
}

/// A bandwidth rises until it meets the highest arithmetic roof. An arithmetic roof starts at the highest bandwidth.
fn lines(rooflines: &[Roofline], points: &[Point]) -> Vec<Line> {
    let rates = |is_arithmetic: bool| {
        rooflines.iter().filter(move |it| it.data_type().is_some() == is_arithmetic).map(|it| it.limit.rate)
    };
    let (top, steepest) = (rates(true).reduce(f64::max), rates(false).reduce(f64::max));
    let last_ridge = top.zip(rates(false).reduce(f64::min)).map(|(top, flattest)| top / flattest);
    let first_ridge = rates(true).reduce(f64::min).zip(steepest).map(|(lowest, steepest)| lowest / steepest);
    let marks = || points.iter().map(|point| point.at.x).chain(first_ridge).chain(last_ridge);
    let left = marks().fold(LEAST_SPAN.0, |left, x| left.min(x / 2.0));
    let right = marks().fold(LEAST_SPAN.1, |right, x| right.max(x * 2.0));
    let line = |roofline: &Roofline| {
        let rate = roofline.limit.rate;
        let through = match roofline.data_type() {
            Some(_) => [steepest.map_or(left, |steepest| rate / steepest), right].map(|x| Position { x, y: rate }),
            None => [left, top.map_or(right, |top| top / rate)].map(|x| Position { x, y: rate * x }),
        };
        Line {
            label: format!("{}{}", roofline.ceiling.roof.name, if roofline.as_counted { ", as counted" } else { "" }),
            through: through.into(),
            tags: vec![roofline.tag().clone()],
            dashed: !roofline.limit.measured,
            readings: roofline.readings(),
        }
    };
    rooflines.iter().map(line).collect()
}

fn facets(rooflines: &[Roofline], points: &[Point], own_type: Option<&String>) -> Vec<Facet> {
    let (mut levels, mut types) = (Vec::new(), Vec::new());
    let line_tags = rooflines.iter().map(|roofline| (roofline.tag(), roofline.data_type().is_some()));
    for (tag, is_type) in line_tags.chain(points.iter().map(|point| (&point.tags[0], false))) {
        let tags = if is_type { &mut types } else { &mut levels };
        if !tags.contains(tag) {
            tags.push(tag.clone());
        }
    }
    let at_first = types.iter().filter(|tag| TYPES_AT_FIRST.contains(&tag.as_str()) || Some(*tag) == own_type);
    vec![
        Facet { title: "Memory level".into(), initially_on: levels.clone(), tags: levels },
        Facet { title: "Data type".into(), initially_on: at_first.cloned().collect(), tags: types },
    ]
}

#[derive(Default)]
pub struct Chart {
    points: Vec<Point>,
    pub kernels: usize,
    without_points: usize,
    has_integers: bool,
    /// The hottest kernel of the chart is never shown without its own roof. This is its data type, once it has come.
    type_of_hottest: Option<Option<String>>,
}

impl Chart {
    /// Kernels come by total time.
    pub fn add(&mut self, ceilings: &Ceilings, judged: &Judged) {
        let points = points(ceilings, judged);
        self.kernels += 1;
        self.without_points += usize::from(points.is_empty());
        self.points.extend(points);
        self.has_integers |= judged.numbers == Some(Numbers::Integer);
        if self.type_of_hottest.is_none() && judged.numbers.is_some() {
            self.type_of_hottest = Some(own_type(judged));
        }
    }

    pub fn view(self, ceilings: &Ceilings) -> View {
        let Self { points, kernels, without_points, has_integers, type_of_hottest } = self;
        let mut notes = ceilings.notes();
        if without_points > 0 {
            notes.push(format!(
                "No point for {without_points} of {kernels} kernels: a point needs known arithmetic, traffic and time."
            ));
        }
        if has_integers {
            notes.push("An integer kernel's point counts its integer operations; any other's counts FLOPs.".into());
        }
        let (intensity, rate) = if has_integers {
            (Unit::new(UnitKind::Ratio, "OPs/Byte"), Unit::new(UnitKind::Rate, "GOP/s"))
        } else {
            (Numbers::Float.intensity_unit(), Numbers::Float.rate_unit())
        };
        let rooflines = rooflines(ceilings);
        let scatter = Scatter {
            x: Axis { title: "Arithmetic intensity".into(), unit: Some(intensity), logarithmic: true },
            y: Axis { title: "Performance".into(), unit: Some(rate), logarithmic: true },
            facets: facets(&rooflines, &points, type_of_hottest.flatten().as_ref()),
            lines: lines(&rooflines, &points),
            points,
        };
        View { notes, ..View::new("4.5", "Roofline Chart", SECTION, Body::Scatter(scatter)) }
    }
}
