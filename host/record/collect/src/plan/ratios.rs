//! Fills the passes so that as many ratios as it can find room for are measured within one pass.

use super::slots::Slots;

/// Places every required item. `pinned` is never moved out of a pass.
pub(super) fn fill(slots: &mut Slots, ratios: &[Vec<usize>], pinned: Option<usize>) {
    let mut by_size: Vec<&[usize]> = ratios.iter().map(Vec::as_slice).collect();
    by_size.sort_by_key(|ratio| ratio.len());

    // A second copy of a counter uses up a spare slot, so first do all that can be done without copies.
    by_size.iter().for_each(|ratio| gather(slots, ratio, Copies::Forbidden));
    by_size.iter().for_each(|ratio| gather(slots, ratio, Copies::Allowed));
    slots.place_rest();

    let mut ratios_of = Vec::new();
    for (index, ratio) in by_size.iter().enumerate() {
        for &item in *ratio {
            ratios_of.resize(ratios_of.len().max(item + 1), Vec::new());
            ratios_of[item].push(index);
        }
    }
    let trades = Trades { ratios: &by_size, ratios_of, pinned };
    while by_size.iter().filter(|ratio| trades.complete(slots, ratio)).count() > 0 {}
    by_size.iter().for_each(|ratio| gather(slots, ratio, Copies::Allowed));
}

#[derive(Clone, Copy, PartialEq)]
enum Copies {
    Allowed,
    Forbidden,
}

fn is_whole(slots: &Slots, ratio: &[usize]) -> bool {
    slots.places(ratio[0]).iter().any(|&pass| ratio.iter().all(|&item| slots.holds(pass, item)))
}

/// Completes a ratio in the pass that lacks least of it, among those with room.
fn gather(slots: &mut Slots, ratio: &[usize], copies: Copies) {
    let lacking = |pass| ratio.iter().filter(|&&item| !slots.holds(pass, item)).collect::<Vec<_>>();
    let mut passes: Vec<usize> = (0..slots.passes())
        .filter(|&pass| copies == Copies::Allowed || lacking(pass).iter().all(|&&it| slots.places(it).is_empty()))
        .collect();
    let accumulators = |pass| slots.items_in(pass).filter(|&item| slots.item(item).cost > 1).count();
    let brings_accumulator = ratio.iter().any(|&item| slots.item(item).cost > 1);
    // One accumulator to a pass is what is known to work on hardware.
    passes.sort_by_cached_key(|&pass| (lacking(pass).len(), if brings_accumulator { accumulators(pass) } else { 0 }));
    passes.into_iter().any(|pass| slots.try_add(pass, ratio));
}

/// Swaps of counters between full passes.
struct Trades<'a> {
    ratios: &'a [&'a [usize]],
    /// For each item, the ratios that it is part of.
    ratios_of: Vec<Vec<usize>>,
    pinned: Option<usize>,
}

impl Trades<'_> {
    /// Completes a ratio that lacks one counter in some pass by a swap, if more ratios are whole afterwards.
    fn complete(&self, slots: &mut Slots, ratio: &[usize]) -> bool {
        !is_whole(slots, ratio)
            && (0..slots.passes()).any(|pass| {
                let lacking: Vec<usize> = ratio.iter().copied().filter(|&item| !slots.holds(pass, item)).collect();
                let [wanted] = lacking[..] else { return false };
                let is_rival = |&item: &usize| slots.item(item).block == slots.item(wanted).block;
                let rivals: Vec<usize> = slots.items_in(pass).filter(is_rival).collect();
                let homes = slots.places(wanted).to_vec();
                rivals.iter().any(|&rival| homes.iter().any(|&home| self.swap(slots, [(pass, rival), (home, wanted)])))
            })
    }

    fn swap(&self, slots: &mut Slots, [(here, one), (there, other)]: [(usize, usize); 2]) -> bool {
        if self.pinned == Some(one) || self.pinned == Some(other) {
            return false;
        }
        let mut touched: Vec<usize> =
            [one, other].iter().filter_map(|&item| self.ratios_of.get(item)).flatten().copied().collect();
        touched.sort_unstable();
        touched.dedup();
        let whole = |slots: &Slots| touched.iter().filter(|&&ratio| is_whole(slots, self.ratios[ratio])).count();
        let before = whole(slots);

        slots.take(here, one);
        slots.take(there, other);
        let moved = [(there, one), (here, other)];
        let done = moved.iter().take_while(|&&(pass, item)| slots.put(pass, item)).count();
        let better = done == 2 && whole(slots) > before;
        if !better {
            moved[..done].iter().for_each(|&(pass, item)| slots.take(pass, item));
            slots.put(here, one);
            slots.put(there, other);
        }
        better
    }
}
