//! Chooses the widths of a grid's columns. Words wrap and bars shrink; digits are never cut.

pub const GAP: usize = 2;
const BAR_WIDTHS: [usize; 3] = [20, 10, 5];

/// What one column would like, and what it can live with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Need {
    /// With its heading on one line.
    pub ideal: usize,
    /// With only its heading wrapped.
    pub natural: usize,
    /// With its words wrapped too.
    pub least: usize,
    pub has_bar: bool,
}

/// A column's place in a line.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub column: usize,
    pub width: usize,
    /// Beyond `width` and a space.
    pub bar: usize,
}

impl Slot {
    pub fn full_width(&self) -> usize {
        self.width + if self.bar > 0 { self.bar + 1 } else { 0 }
    }
}

pub fn span(slots: &[Slot]) -> usize {
    slots.iter().map(|slot| slot.full_width() + GAP).sum::<usize>().saturating_sub(GAP)
}

/// Slots for `columns` within `room`, if there is a way.
pub fn fit(needs: &[Need], columns: std::ops::Range<usize>, room: usize) -> Option<Vec<Slot>> {
    let slots = |width: &dyn Fn(&Need) -> usize, bar: usize| -> Vec<Slot> {
        let slot = |column| {
            let need: &Need = &needs[column];
            Slot { column, width: width(need), bar: if need.has_bar { bar } else { 0 } }
        };
        columns.clone().map(slot).collect()
    };
    let [long, medium, short] = BAR_WIDTHS;
    let unwrapped =
        [slots(&|need| need.ideal, long), slots(&|need| need.ideal, medium), slots(&|need| need.natural, medium)];
    if let Some(slots) = unwrapped.into_iter().find(|slots| span(slots) <= room) {
        return Some(slots);
    }
    let mut slots = slots(&|need| need.natural.min(room).max(need.least), short);
    for _ in room..span(&slots) {
        slots
            .iter_mut()
            .max_by_key(|slot| slot.width - needs[slot.column].least)
            .filter(|slot| slot.width > needs[slot.column].least)?
            .width -= 1;
    }
    Some(slots)
}

/// Splits `columns` into as few runs as fit within `room`. A number wider than the room stands alone, whole.
pub fn bands(needs: &[Need], mut columns: std::ops::Range<usize>, room: usize) -> Vec<Vec<Slot>> {
    let mut bands = Vec::new();
    while !columns.is_empty() {
        let start = columns.start;
        let widest = (start + 1..=columns.end).map_while(|end| fit(needs, start..end, room)).last();
        let band = widest.unwrap_or_else(|| vec![Slot { column: start, width: needs[start].least, bar: 0 }]);
        columns.start += band.len();
        bands.push(band);
    }
    bands
}
