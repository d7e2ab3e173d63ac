//! A fixed number of passes being filled, in which every required counter is always sure of a place.

/// A counter, as far as packing cares.
#[derive(Debug, Clone)]
pub(super) struct Item {
    pub block: usize,
    pub cost: u32,
    pub required: bool,
    /// The items that it may not share a pass with.
    pub excludes: Vec<usize>,
}

/// Packing is a search only for accumulators and their sources. Real packs need a few dozen steps.
const SEARCH_STEPS: u32 = 100_000;

#[derive(Debug, Clone)]
pub(super) struct Slots<'a> {
    items: &'a [Item],
    /// For each item, the passes that hold it.
    places: Vec<Vec<usize>>,
    /// For each pass, the free slots of each block.
    free: Vec<Vec<u32>>,
}

impl<'a> Slots<'a> {
    /// The fewest empty passes that can hold all required items. No item may cost more than its block has.
    pub fn fewest(items: &'a [Item], capacities: &[u32]) -> Self {
        let mut slots = Self { items, places: vec![Vec::new(); items.len()], free: Vec::new() };
        while !(0..capacities.len()).all(|block| slots.rest_fits(block)) {
            slots.free.push(capacities.to_vec());
        }
        slots
    }

    pub fn passes(&self) -> usize {
        self.free.len()
    }

    pub fn item(&self, item: usize) -> &'a Item {
        &self.items[item]
    }

    pub fn places(&self, item: usize) -> &[usize] {
        &self.places[item]
    }

    pub fn holds(&self, pass: usize, item: usize) -> bool {
        self.places[item].contains(&pass)
    }

    pub fn items_in(&self, pass: usize) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(move |&item| self.holds(pass, item))
    }

    /// Puts an item into a pass, if that has room and holds neither it nor one that it excludes.
    pub fn put(&mut self, pass: usize, item: usize) -> bool {
        let Item { block, cost, excludes, .. } = &self.items[item];
        let fits = self.free[pass][*block] >= *cost
            && !self.holds(pass, item)
            && !excludes.iter().any(|&other| self.holds(pass, other));
        if fits {
            self.free[pass][*block] -= cost;
            self.places[item].push(pass);
        }
        fits
    }

    pub fn take(&mut self, pass: usize, item: usize) {
        self.free[pass][self.items[item].block] += self.items[item].cost;
        self.places[item].retain(|&place| place != pass);
    }

    /// Makes a pass hold all of `items`, unless that would leave a required item without a place.
    pub fn try_add(&mut self, pass: usize, items: &[usize]) -> bool {
        let missing: Vec<usize> = items.iter().copied().filter(|&item| !self.holds(pass, item)).collect();
        let added = missing.iter().take_while(|&&item| self.put(pass, item)).count();
        let fits = added == missing.len() && missing.iter().all(|&item| self.rest_fits(self.items[item].block));
        if !fits {
            missing[..added].iter().for_each(|&item| self.take(pass, item));
        }
        fits
    }

    /// Gives a place to each required item that has none.
    pub fn place_rest(&mut self) {
        for block in 0..self.free.first().map_or(0, Vec::len) {
            let (hard, easy) = self.unplaced(block);
            self.search(&hard, &mut { SEARCH_STEPS });
            for item in easy {
                (0..self.passes()).any(|pass| self.put(pass, item));
            }
        }
    }

    /// A block's unplaced items: those that need a search, the largest first, and those that fit any free slot.
    fn unplaced(&self, block: usize) -> (Vec<usize>, Vec<usize>) {
        let waits = |&item: &usize| {
            self.items[item].block == block && self.items[item].required && self.places[item].is_empty()
        };
        let is_hard = |&item: &usize| self.items[item].cost > 1 || !self.items[item].excludes.is_empty();
        let (mut hard, easy): (Vec<_>, Vec<_>) = (0..self.items.len()).filter(waits).partition(is_hard);
        hard.sort_by_key(|&item| std::cmp::Reverse(self.items[item].cost));
        (hard, easy)
    }

    fn rest_fits(&mut self, block: usize) -> bool {
        let (hard, easy) = self.unplaced(block);
        let needed: u32 = hard.iter().chain(&easy).map(|&item| self.items[item].cost).sum();
        let free = || self.free.iter().map(|free| u64::from(free[block]));
        let accumulators = hard.iter().filter(|&&item| self.items[item].cost > 1).count() as u64;
        if u64::from(needed) > free().sum() || accumulators > free().map(|free| free / 2).sum() {
            return false;
        }
        let fits = self.search(&hard, &mut { SEARCH_STEPS });
        if fits {
            hard.iter().for_each(|&item| self.take(self.places[item][0], item));
        }
        fits
    }

    /// Places all of `items` or none. Emptier passes are tried first, which spreads the accumulators.
    fn search(&mut self, items: &[usize], steps: &mut u32) -> bool {
        let Some((&item, rest)) = items.split_first() else { return true };
        let mut passes: Vec<usize> = (0..self.passes()).collect();
        passes.sort_by_key(|&pass| std::cmp::Reverse(self.free[pass][self.items[item].block]));
        for pass in passes {
            if *steps > 0 && self.put(pass, item) {
                *steps -= 1;
                if self.search(rest, steps) {
                    return true;
                }
                self.take(pass, item);
            }
        }
        false
    }
}
