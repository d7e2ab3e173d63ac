//! The call tree's shape: one path for all calls with the same label under the same path.

use rustc_hash::FxHashMap;

use crate::labels::{Kind, Label, LabelId, Labels};

/// Deeper ranges count as their ancestor at this depth. A push without a pop in a loop would go on for ever.
pub const DEEPEST: u32 = 200;

/// A parent's is lower than its children's.
pub type PathId = usize;

pub const ROOT: PathId = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Root,
    Range(LabelId),
    /// By rank.
    Kernel(u32),
    /// Holds the kernels that no range launched.
    Outside,
}

pub struct Path {
    pub parent: PathId,
    pub step: Step,
    pub depth: u32,
}

pub struct Paths {
    pub labels: Labels,
    pub all: Vec<Path>,
    ids: FxHashMap<(PathId, Step), PathId>,
}

impl Paths {
    pub fn new(with_arguments: bool) -> Self {
        let all = vec![Path { parent: ROOT, step: Step::Root, depth: 0 }];
        Self { labels: Labels::new(with_arguments), all, ids: FxHashMap::default() }
    }

    pub fn child(&mut self, parent: PathId, step: Step) -> PathId {
        *self.ids.entry((parent, step)).or_insert_with(|| {
            self.all.push(Path { parent, step, depth: self.all[parent].depth + 1 });
            self.all.len() - 1
        })
    }

    pub fn label(&self, path: PathId) -> Option<&Label> {
        if let Step::Range(label) = self.all[path].step { Some(self.labels.get(label)) } else { None }
    }

    /// From `path` itself up to the outermost range.
    pub fn upwards(&self, path: PathId) -> impl Iterator<Item = PathId> {
        std::iter::successors(Some(path), |&path| Some(self.all[path].parent)).take_while(|&path| path != ROOT)
    }

    /// The names from the outermost range on, with `/` between them.
    pub fn text(&self, path: PathId) -> String {
        let mut names: Vec<_> = self.upwards(path).filter_map(|path| Some(&*self.label(path)?.name)).collect();
        names.reverse();
        names.join("/")
    }

    /// For each path, the innermost range along it that is of this kind and passes `test`.
    pub fn innermost(&self, kind: Kind, test: impl Fn(PathId, &Label) -> bool) -> Vec<Option<PathId>> {
        let mut found = vec![None; self.all.len()];
        for (id, path) in self.all.iter().enumerate() {
            let is_own = self.label(id).is_some_and(|label| kind.takes(label.kind) && test(id, label));
            found[id] = if is_own { Some(id) } else { found[path.parent] };
        }
        found
    }
}
