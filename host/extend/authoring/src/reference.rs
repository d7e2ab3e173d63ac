//! Describes the metrics of some packs as a page of Markdown, saying once what the packs agree on.

use std::collections::{BTreeMap, HashSet};

use rpc_metrics::formula::{self, Expr};
use rpc_metrics::{Definitions, Metric};
use rpc_model::pack::advice::Rule;
use rpc_model::values::Direction;

/// What one pack says, as the cells of a row.
struct Said {
    pack: usize,
    /// Packs that differ in these get rows of their own.
    heading: String,
    formula: String,
    row: String,
}

pub fn reference(packs: &[Definitions]) -> String {
    let names: Vec<_> = packs.iter().map(|definitions| definitions.pack().name.as_str()).collect();
    let mut families: BTreeMap<&str, BTreeMap<&str, Vec<Said>>> = BTreeMap::new();
    let mut lets: BTreeMap<&str, Vec<(usize, String)>> = BTreeMap::new();
    for (position, definitions) in packs.iter().enumerate() {
        let of_rules: HashSet<&str> = definitions.pack().rules.iter().flat_map(Rule::deciding_metrics).collect();
        for (metric, home) in definitions.metrics().iter().zip(definitions.homes()) {
            let name = metric.name.as_str();
            if !of_rules.contains(name)
                && !rpc_model::pack::carries_an_estimate(name)
                && rpc_model::CheckFormula::carried_by(name).is_none()
            {
                let row = home.map_or("none".to_owned(), |id| id.to_string());
                let said = Said { pack: position, heading: heading(metric), formula: formula_of(metric), row };
                families.entry(name.split('.').next().unwrap_or(name)).or_default().entry(name).or_default().push(said);
            }
        }
        for named in &definitions.pack().lets {
            let formula = definitions.resolve(&named.name).and_then(Result::ok).map(code).unwrap_or_default();
            lets.entry(&named.name).or_default().push((position, formula));
        }
    }

    let mut page = include_str!("reference.md").to_owned();
    page += &format!("\nThe packs, in the order that ranges follow: {}.\n", names.join(", "));
    for caveat in grouped(packs.iter().enumerate().filter_map(|(at, it)| Some((at, it.pack().caveat.as_deref()?)))) {
        page += &format!("\n**{}:** {}\n", ranges(&caveat.1, &names), text(caveat.0));
    }
    let links: Vec<_> = families.keys().map(|family| format!("[{family}](#{})", family.to_lowercase())).collect();
    page += &format!("\n{}, and the [named formulas](#named-formulas).\n", links.join(", "));
    for (family, metrics) in &families {
        page += &format!(
            "\n## {family}\n\n| Metric | Unit | Meaning | Packs | Formula | Row |\n|---|---|---|---|---|---|\n"
        );
        for all in metrics.values() {
            for (heading, members) in grouped(all.iter().map(|said| (said.pack, said.heading.as_str()))) {
                let own = || all.iter().filter(|said| said.heading == heading);
                let formulas = by_pack(own().map(|said| (said.pack, said.formula.as_str())), &names);
                let rows = by_pack(own().map(|said| (said.pack, said.row.as_str())), &names);
                page += &format!("| {heading} | {} | {formulas} | {rows} |\n", ranges(&members, &names));
            }
        }
    }
    page += "\n## Named formulas\n\n| Name | Packs | Formula |\n|---|---|---|\n";
    for (name, formulas) in &lets {
        let members: Vec<_> = formulas.iter().map(|(pack, _)| *pack).collect();
        let formulas = by_pack(formulas.iter().map(|(pack, formula)| (*pack, formula.as_str())), &names);
        page += &format!("| `{name}` | {} | {formulas} |\n", ranges(&members, &names));
    }
    page
}

fn heading(metric: &Metric) -> String {
    let mut unit = text(&metric.unit.label);
    unit += if metric.normalized { ", normalised" } else { "" };
    unit.extend(metric.dimension.iter().map(|dimension| format!(", for each {}", text(dimension))));
    let better = match metric.better {
        Some(Direction::Higher) => " Higher is better.",
        Some(Direction::Lower) => " Lower is better.",
        None => "",
    };
    format!("`{}`<br>{} | {unit} | {}{better}", metric.name, text(&metric.title), text(&metric.about))
}

fn formula_of(metric: &Metric) -> String {
    let value = metric.value.as_ref().map_or_else(|reason| format!("N/A: {}", text(reason)), code);
    value + &metric.peak.as_ref().map(|peak| format!(", peak {}", code(peak))).unwrap_or_default()
}

/// No formula holds a character that would end the span or the cell.
fn code(expr: &Expr) -> String {
    format!("`{}`", formula::print(expr, &mut |_| None))
}

/// An author's text, which must stay text within one cell.
fn text(written: &str) -> String {
    let mut escaped = String::new();
    for character in written.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        escaped.extend("\\`*_[]<>|&~$".contains(character).then_some('\\').into_iter().chain([character]));
    }
    escaped
}

/// Each different text with the packs that say it.
fn grouped<'a>(said: impl Iterator<Item = (usize, &'a str)>) -> Vec<(&'a str, Vec<usize>)> {
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    for (pack, text) in said {
        match groups.iter_mut().find(|(known, _)| *known == text) {
            Some((_, members)) => members.push(pack),
            None => groups.push((text, vec![pack])),
        }
    }
    groups
}

fn by_pack<'a>(said: impl Iterator<Item = (usize, &'a str)>, names: &[&str]) -> String {
    match grouped(said).as_slice() {
        [(only, _)] => (*only).to_owned(),
        groups => {
            let lines: Vec<_> =
                groups.iter().map(|(text, members)| format!("{}: {text}", ranges(members, names))).collect();
            lines.join("<br>")
        }
    }
}

/// `a–c, e` for the first three and the fifth.
fn ranges(members: &[usize], names: &[&str]) -> String {
    if members.len() == names.len() && names.len() > 1 {
        return "all".to_owned();
    }
    let range = |run: &[usize]| match *run {
        [first, _, .., last] => format!("{}–{}", names[first], names[last]),
        _ => run.iter().map(|&pack| names[pack]).collect::<Vec<_>>().join(", "),
    };
    members.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}
