//! Lays a pack's rules over its parent's, and checks that they name only metrics that exist.

use rpc_model::pack::Pack;
use rpc_model::pack::advice::{Rule, RuleKind, RuleTest};
use rpc_model::{PackFault, PackFaults, closest, rules_section};
use rustc_hash::FxHashSet;

use super::{replace_or_add, require_metric};

/// The `least_gain` of a rule that gives none.
pub(crate) const INHERITED_GAIN: f64 = -1.0;
const LEAST_GAIN: f64 = 5.0;

/// `pack` already has all else that it inherits. A rule goes with the metrics that `without` drops.
pub fn inherit(pack: &mut Pack, rules: Vec<Rule>, faults: &mut PackFaults) {
    let defined: FxHashSet<&str> = pack.metrics.iter().map(|metric| metric.name.as_str()).collect();
    pack.rules.retain(|rule| rule.metrics().all(|name| defined.contains(name)));
    for mut rule in rules {
        let has_test = |rule: &Rule| !matches!(&rule.test, RuleTest::Metric(name) if !defined.contains(name.as_str()));
        match pack.rules.iter().find(|known| known.name == rule.name).cloned() {
            Some(known) if has_test(&rule) => rule = amended(known, rule),
            Some(known) => rule = Rule { test: known.test.clone(), ..amended(known, rule) },
            None if rule.least_gain == INHERITED_GAIN => rule.least_gain = LEAST_GAIN,
            None => {}
        }
        let sound = faults.check(&[rules_section(rule.kind), &rule.name], || {
            let refusal =
                |fault: &str, remedy: String| Err(PackFault::new(format!("rule {}{fault}", rule.name), remedy));
            if !has_test(&rule) || rule.title.is_empty() {
                let inherited = closest(&rule.name, pack.rules.iter().map(|known| known.name.as_str()));
                let remedy = inherited.map_or("Give them.".into(), |name| format!("Did you mean to change `{name}`?"));
                return refusal(" is new, so it needs either `when` or `across_passes`, and a `title`", remedy);
            }
            if rule.kind == RuleKind::Advice && rule.weight.is_some() == rule.model.is_empty() {
                return refusal(": `gain` and `model` go together", "Give both, or neither.".into());
            }
            rule.metrics()
                .filter(|name| !defined.contains(name))
                .try_for_each(|name| require_metric(&pack.metrics, name))
        });
        if sound.is_some() {
            replace_or_add(&mut pack.rules, vec![rule], |a, b| a.name == b.name);
        }
    }
}

/// `new`, with the fields that it leaves empty taken from `known`.
fn amended(known: Rule, new: Rule) -> Rule {
    fn or<T: Default + PartialEq>(given: T, inherited: T) -> T {
        if given == T::default() { inherited } else { given }
    }
    Rule {
        weight: new.weight.or(known.weight),
        least_gain: if new.least_gain == INHERITED_GAIN { known.least_gain } else { new.least_gain },
        title: or(new.title, known.title),
        detail: or(new.detail, known.detail),
        model: or(new.model, known.model),
        remedy: new.remedy.or(known.remedy),
        evidence: or(new.evidence, known.evidence),
        rests_on: or(new.rests_on, known.rests_on),
        weakens: or(new.weakens, known.weakens),
        blocks: or(new.blocks, known.blocks),
        sources: or(new.sources, known.sources),
        ..new
    }
}

#[cfg(test)]
mod tests {
    const PARENT: &str = "
name: parent
metrics: {m.x: {value: 1}}
advice:
  first: {when: m.x > 0, title: 'At {m.x}'}
  second: {when: 1, title: Always}";

    fn titles(text: &str) -> Result<Vec<String>, String> {
        let parse = |text: &str| crate::parse_files(&[("pack.yaml", text)]).map(|source| source.pack);
        let pack = parse(&format!("name: child\n{text}")).and_then(|child| crate::flatten([parse(PARENT)?, child]));
        Ok(pack.map_err(|error| error.cause)?.rules.into_iter().map(|rule| rule.title).collect())
    }

    #[test]
    fn a_rule_replaces_its_namesake_and_goes_with_its_test() {
        assert_eq!(titles("advice: {first: {when: 0, title: Other}}").unwrap(), ["Other", "Always"]);
        assert_eq!(titles("without: [rule.first]").unwrap(), ["Always"]);
    }

    #[test]
    fn a_child_gives_only_the_fields_of_a_rule_that_differ() {
        let parent = "name: parent
advice:
  a: {when: 1, gain: 9, model: M, least_gain: 0, title: T, blocks: [1]}
  b: {across_passes: {counters: [C], ratio: 2}, title: U}";
        let child = "name: child\nadvice: {a: {blocks: [2]}, b: {title: V}}";
        let line = [parent, child].map(|text| crate::parse_files(&[("pack.yaml", text)]).unwrap().pack);
        let (before, after) = (crate::flatten([line[0].clone()]).unwrap().rules, crate::flatten(line).unwrap().rules);
        assert_eq!(after[0], super::Rule { blocks: vec!["2".into()], ..before[0].clone() });
        assert_eq!(after[1], super::Rule { title: "V".into(), ..before[1].clone() });
        assert_eq!((after[0].least_gain, after[1].least_gain), (0.0, 5.0));
    }

    #[test]
    fn a_rule_that_is_incomplete_or_names_nothing_is_refused() {
        for (rule, cause) in [
            ("a: {when: 1, title: 'At {m.y}'}", "unknown metric `m.y`"),
            ("a: {when: 1, title: T, evidence: [m.z]}", "unknown metric `m.z`"),
            ("a: {title: T}", "needs either `when`"),
            ("a: {when: 1}", "and a `title`"),
            ("a: {when: 1, gain: 5, title: T}", "go together"),
            ("a: {when: 1, likely: 5, title: T}", "needs a `gain`"),
            ("a: {when: 1, title: T, rests_on: [luck]}", "unknown variant `luck`"),
            ("A b: {when: 1, title: T}", "lower-case"),
        ] {
            let refusal = titles(&format!("advice: {{{rule}}}")).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
