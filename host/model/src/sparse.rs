//! A column of optional ids that takes no memory past the last row that has one.

const NONE: u32 = u32::MAX;

#[derive(Debug, Default, Clone)]
pub struct Sparse(Vec<u32>);

impl Sparse {
    #[inline]
    pub fn get(&self, row: u32) -> Option<u32> {
        self.0.get(row as usize).copied().filter(|&id| id != NONE)
    }

    #[inline]
    pub fn set(&mut self, row: u32, id: Option<u32>) {
        if id.is_some() && row as usize >= self.0.len() {
            self.0.resize(row as usize + 1, NONE);
        }
        if let Some(known) = self.0.get_mut(row as usize) {
            *known = id.unwrap_or(NONE);
        }
    }

    /// Each row that has an id, with that id.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.0.iter().copied()).filter(|(_, id)| *id != NONE)
    }

    /// Keeps the given rows, in that order.
    pub fn reorder(&mut self, rows: &[u32]) {
        let mut reordered = Self::default();
        (0..).zip(rows).for_each(|(new, &old)| reordered.set(new, self.get(old)));
        *self = reordered;
    }
}
