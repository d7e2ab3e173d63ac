//! Where each key of a YAML file stands in its text.

#[derive(Debug, Clone, Default)]
pub struct Node {
    /// An item of a list has its index.
    pub key: String,
    /// The offset of the key, or of an item's first word.
    pub start: Option<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn child(&self, key: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.key == key)
    }

    /// The most entries in it, or in any list or mapping below it.
    pub fn widest(&self) -> usize {
        self.children.iter().map(Self::widest).fold(self.children.len(), usize::max)
    }
}
