//! The first screen's table: the top kernels side by side, each with its time, its rates and its verdict.

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::values::{Cell, Unit, UnitKind, Value};
use rpc_plugin_api::views::{Body, Table, View};

use crate::line::{Line, Style, width_of, wrap};
use crate::numbers::{decimal, value_text};
use crate::page::Page;
use crate::scale;

const MOST_KERNELS: usize = 6;
/// Beside the first three, a kernel with less of the time is left out.
const LEAST_PERCENT: f64 = 1.0;
const NARROWEST_NAME: usize = 16;
const GAP: usize = 2;

/// A summary's table with a row for each of some kernels. Its columns join those of the kernels' times.
pub fn extra_columns(view: &View) -> Option<&Table> {
    let Body::Table(table) = &view.body else { return None };
    (view.section == crate::digest::SECTION && table.rows.iter().all(|row| row.kernel.is_some())).then_some(table)
}

pub fn shown(kernels: &[Kernel]) -> &[Kernel] {
    let large = kernels.iter().take_while(|kernel| kernel.percent.is_some_and(|it| it >= LEAST_PERCENT)).count();
    &kernels[..large.clamp(3, MOST_KERNELS).min(kernels.len())]
}

fn figure(page: &Page, cell: &Cell, unit: Option<&Unit>) -> String {
    let scaled = unit.filter(|_| page.is_scaled).and_then(|unit| scale::quantity(&cell.value, unit));
    let label = unit.filter(|_| cell.as_number().is_some()).map_or(String::new(), |unit| format!(" {}", unit.label));
    let text = scaled.unwrap_or_else(|| value_text(&cell.value, page.decimals()) + &label);
    if cell.flag.is_some() { text + "*" } else { text }
}

/// Each column's title and texts. One that has no number at all is left out.
fn figures(page: &Page, kernels: &[Kernel], extras: &[&Table]) -> Vec<Vec<String>> {
    let column = |title: &str, text: &dyn Fn(&Kernel) -> Option<String>| {
        let texts: Vec<_> = kernels.iter().map(text).collect();
        let known = texts.iter().any(Option::is_some);
        known.then(|| {
            [title.to_owned()].into_iter().chain(texts.into_iter().map(|it| it.unwrap_or("N/A".into()))).collect()
        })
    };
    let time_unit = Unit::new(UnitKind::Time, &page.settings.time_unit.label);
    let time = |kernel: &Kernel| {
        Value::Number(kernel.durations.map_or(0.0, |it| it.sum) / page.settings.nanoseconds_per_time_unit)
    };
    let mut columns = vec![
        column("Calls", &|kernel| Some(kernel.count.to_string())),
        column("Time", &|kernel| kernel.durations.map(|_| figure(page, &time(kernel).into(), Some(&time_unit)))),
        column("Share", &|kernel| kernel.percent.map(|percent| decimal(percent, 1) + "%")),
    ];
    for table in extras {
        columns.extend(table.columns.iter().enumerate().map(|(at, heading)| {
            column(&heading.title, &|kernel| {
                let row = table.rows.iter().find(|row| row.kernel.as_ref().is_some_and(|it| it.rank == kernel.rank))?;
                let unit = heading.unit.as_ref().or(row.unit.as_ref());
                row.cells[at].as_number().map(|_| figure(page, &row.cells[at], unit))
            })
        }));
    }
    columns.into_iter().flatten().collect()
}

/// Cuts each name to `width`. Names that would then look alike keep the place where they first differ.
fn distinct_names(names: &[&str], width: usize) -> Vec<String> {
    let cut = |name: &str| crate::digest::shortened(name, width);
    let shortened = |name: &&str| {
        let twins = names.iter().filter(|other| *other != name && cut(other) == cut(name));
        let shared = twins.map(|other| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()).max();
        let Some(shared) = shared else { return cut(name) };
        let (head, tail) = (name.chars().take(width / 3), name.chars().skip(shared.saturating_sub(width / 6)));
        cut(&head.chain(['…']).chain(tail).collect::<String>())
    };
    names.iter().map(shortened).collect()
}

/// A kernel's verdict stands beside it where the window has room, and otherwise beneath it.
pub fn lines<'a>(
    page: &Page,
    kernels: &[Kernel],
    extras: &[&Table],
    verdict_of: impl Fn(&Kernel) -> Option<&'a str>,
) -> Vec<Line> {
    let widest = |texts: &mut dyn Iterator<Item = &str>| texts.map(width_of).max().unwrap_or(0);
    let mut columns = figures(page, kernels, extras);
    let width_of_all = |columns: &[Vec<String>]| -> usize {
        columns.iter().map(|column| GAP + widest(&mut column.iter().map(String::as_str))).sum()
    };
    let indent = kernels.last().map_or(0, |kernel| kernel.rank.to_string().len()).max(2) + GAP;
    while columns.len() > 1 && indent + NARROWEST_NAME + width_of_all(&columns) > page.width {
        columns.pop();
    }
    let room = page.width.saturating_sub(indent + width_of_all(&columns));
    let names: Vec<&str> = kernels.iter().map(|kernel| kernel.short_name.as_str()).collect();
    let (longest_name, longest_verdict) =
        (widest(&mut names.iter().copied()).max(6), widest(&mut kernels.iter().filter_map(&verdict_of)));
    let is_beside = room >= longest_name.min(2 * NARROWEST_NAME) + GAP + longest_verdict;
    let name_width = longest_name.min(if is_beside { room - GAP - longest_verdict } else { room });
    let names = distinct_names(&names, name_width);

    let row = |position: usize, style: Style, place: &str, name: &str| {
        let mut line = Line::of(Style::Dim, place);
        line.pad_to(indent).push(style, name);
        let mut end = indent + name_width;
        for column in &columns {
            end += width_of_all(std::slice::from_ref(column));
            line.append_ending_at(end, &Line::of(if position == 0 { style } else { Style::Plain }, &column[position]));
        }
        line
    };
    let mut lines = vec![row(0, Style::Dim, "-k", "Kernel")];
    for (position, (kernel, name)) in kernels.iter().zip(&names).enumerate() {
        let mut line = row(position + 1, Style::Strong, &kernel.rank.to_string(), name);
        let verdict = verdict_of(kernel).unwrap_or_default();
        if is_beside && !verdict.is_empty() {
            line.push(Style::Plain, "  ").push(Style::Accent, verdict);
        }
        lines.push(line);
        if !is_beside && !verdict.is_empty() {
            let pieces = wrap(Style::Accent, verdict, page.width - indent);
            lines.extend(pieces.iter().take(2).map(|piece| Line::spaces(indent).append(piece).clone()));
        }
    }
    if columns.iter().flatten().any(|text| text.ends_with('*')) {
        lines
            .push(Line::of(Style::Dim, &crate::digest::shortened("* It has a caveat, which --all gives.", page.width)));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::distinct_names;

    #[test]
    fn names_that_differ_only_past_the_cut_stay_distinct() {
        let names = ["gemm_with_a_long_name<128, 64, float>", "gemm_with_a_long_name<128, 32, float>", "copy"];
        assert_eq!(distinct_names(&names, 18), ["gemm_w…8, 64, flo…", "gemm_w…8, 32, flo…", "copy"]);
    }
}
