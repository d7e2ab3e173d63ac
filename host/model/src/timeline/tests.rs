use super::*;
use crate::ProcessId;

fn add(timeline: &mut Timeline, process: u32, category: Category, name: &str, (start, end): (u64, u64)) -> SliceId {
    let place = if category == Category::Copy { Place::Gpu(GpuPlace::default()) } else { Place::Thread(7) };
    let (track, name) =
        (timeline.add_track(Track { process: ProcessId(process), place }), timeline.dictionary.intern(name));
    timeline.push(Slice::new(track, category, name, start, Some(end)))
}

fn name(timeline: &Timeline, id: SliceId) -> &str {
    timeline.dictionary.text(timeline.get(id).name)
}

#[test]
fn a_slice_lies_in_the_innermost_one_that_holds_all_of_it() {
    let mut timeline = Timeline::default();
    let call = add(&mut timeline, 0, Category::RuntimeCall, "launch", (20, 30));
    add(&mut timeline, 0, Category::Operator, "mm", (20, 30));
    // The step begins within the function that opens it, and outlasts that.
    add(&mut timeline, 0, Category::PythonFrame, "enter", (1, 5));
    add(&mut timeline, 0, Category::Step, "step", (3, 50));
    add(&mut timeline, 0, Category::PythonFrame, "main", (0, 100));
    add(&mut timeline, 1, Category::Range, "of another process", (10, 40));
    let copy = add(&mut timeline, 0, Category::Copy, "copy", (200, 300));
    timeline.set_launcher(copy, call);
    let parents = timeline.parents();
    let chain: Vec<_> = parents.upwards(copy).map(|id| name(&timeline, id)).collect();
    assert_eq!(chain, ["copy", "launch", "mm", "step", "main"]);
}

#[test]
fn an_appended_timeline_keeps_its_names_arguments_and_launches() {
    let (mut all, mut other) = (Timeline::default(), Timeline::default());
    add(&mut all, 0, Category::Range, "load", (0, 1));
    let step = add(&mut other, 1, Category::Range, "step", (2, 3));
    add(&mut other, 1, Category::Range, "load", (4, 5));
    let value = ArgumentValue::Text(other.dictionary.intern("allreduce"));
    let arguments = other.dictionary.intern_arguments(&[Argument { name: "collective", value }]);
    other.set_kernel_launcher(1, step);
    other.set_kernel_arguments(1, arguments);
    all.append(other, 10);

    assert_eq!(all.ids().map(|id| name(&all, id)).collect::<Vec<_>>(), ["load", "step", "load"]);
    assert_eq!(all.dictionary.text_count(), 3);
    assert_eq!([1, 11].map(|row| all.kernel_launcher(row)), [None, Some(SliceId(1))]);
    let value = ArgumentValue::Text(all.dictionary.find("allreduce").unwrap());
    assert_eq!(all.dictionary.arguments(all.kernel_arguments(11).unwrap()), [Argument { name: "collective", value }]);
}

#[test]
fn a_track_that_is_left_out_takes_its_slices_and_their_launches_along() {
    let mut timeline = Timeline::default();
    for (process, text) in [(0, "lost"), (1, "kept")] {
        let range = add(&mut timeline, process, Category::Range, text, (5, 1 << 40));
        timeline.set_kernel_launcher(process, range);
    }
    timeline.change_tracks(|track| (track.process.0 == 1).then_some(Track { process: ProcessId(0), ..track }));
    let kept = SliceId(0);
    assert_eq!((timeline.len(), name(&timeline, kept), timeline.get(kept).end), (1, "kept", Some(1 << 40)));
    assert_eq!([0, 1].map(|row| timeline.kernel_launcher(row)), [None, Some(kept)]);
}

#[test]
fn what_a_repeated_slice_launched_goes_to_its_first_record() {
    let mut timeline = Timeline::default();
    let [_, _, again] = [(); 3].map(|()| add(&mut timeline, 0, Category::RuntimeCall, "launch", (5, 9)));
    timeline.set_kernel_launcher(0, again);
    assert_eq!(timeline.merge_repeats(|id| u64::from(id.0 > 0)), 1);
    assert_eq!((timeline.len(), timeline.kernel_launcher(0)), (2, Some(SliceId(1))));
}
