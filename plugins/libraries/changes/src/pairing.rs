//! Which kernel of the baseline is which of the new run.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::data::Kernel;

use crate::Run;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub old: &'a Kernel,
    pub new: &'a Kernel,
}

impl Pair<'_> {
    pub fn label(self) -> String {
        if self.old.name == self.new.name || self.old.short_name == self.new.short_name {
            return self.new.short_name.clone();
        }
        format!("{} → {}", self.old.short_name, self.new.short_name)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Matching {
    /// By the user's word, or by full name.
    Strict,
    /// Then also by short name, and two kernels that are each alone in their selection.
    Lenient,
}

pub struct Pairing<'a> {
    /// In the baseline's order.
    pub pairs: Vec<Pair<'a>>,
    pub vanished: Vec<&'a Kernel>,
    pub appeared: Vec<&'a Kernel>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a Run, new: &'a Run, matching: Matching) -> Self {
        let (vanished, appeared) = (old.kernels.iter().collect(), new.kernels.iter().collect());
        let mut pairing = Self { pairs: Vec::new(), vanished, appeared };
        let renames = new.workload.renames();
        let renamed = |old: &Kernel| renames.iter().find(|it| it.baseline == old.rank).map(|it| it.kernel);
        pairing.join(renamed, |new| Some(new.rank));
        pairing.join(|old| Some(&old.name), |new| Some(&new.name));
        if matching == Matching::Lenient {
            pairing.join(|old| Some(&old.short_name), |new| Some(&new.short_name));
            if old.kernels.len() == 1 && new.kernels.len() == 1 {
                pairing.join(|_| Some(()), |_| Some(()));
            }
        }
        pairing.pairs.sort_by_key(|pair| pair.old.rank);
        pairing
    }

    /// Pairs the kernels, of those that are left, whose keys are equal.
    fn join<K: Ord>(&mut self, old_key: impl Fn(&'a Kernel) -> Option<K>, new_key: impl Fn(&'a Kernel) -> Option<K>) {
        let mut free: BTreeMap<K, &Kernel> = self.appeared.iter().filter_map(|&it| Some((new_key(it)?, it))).collect();
        let mut taken = BTreeSet::new();
        self.vanished.retain(|&old| {
            let Some(new) = old_key(old).and_then(|key| free.remove(&key)) else { return true };
            self.pairs.push(Pair { old, new });
            taken.insert(new.rank);
            false
        });
        self.appeared.retain(|kernel| !taken.contains(&kernel.rank));
    }
}
