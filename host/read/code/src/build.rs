//! The kernels that some files hold for one architecture.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rpc_model::{
    CompiledKernel, Dispatch, DispatchId, Dispatches, InputError, KernelNames, Launch, Machine, Note, Shape, Workload,
    listed, printable,
};
use rpc_tool_protocol::demangle;

use crate::bundle::Entry;
use crate::triton::{self, Variant};
use crate::{code_object, container};

const MOST_NAMED: usize = 3;
const MOST_ARCHITECTURES: usize = 30;

pub(crate) struct Kernel {
    pub compiled: CompiledKernel,
    has_dynamic_stack: bool,
    variant: Option<Arc<Variant>>,
}

pub struct Build {
    path: PathBuf,
    /// An architecture, perhaps with features. Without the user's word, it is the first that the files have.
    wanted: Option<String>,
    /// Those that were read, and all that the files have.
    read_targets: BTreeSet<String>,
    all_targets: BTreeSet<String>,
    /// By demangled name.
    pub(crate) kernels: BTreeMap<String, Vec<Kernel>>,
    pub(crate) notes: Vec<Note>,
}

fn architecture(target: &str) -> &str {
    target.split(':').next().unwrap_or(target)
}

/// Whether `gfx90a:sramecc+:xnack-` is what a user means by `gfx90a`, or by `gfx90a:xnack-`.
fn is_meant(target: &str, wanted: &str) -> bool {
    wanted.split(':').all(|part| target.split(':').any(|own| own.eq_ignore_ascii_case(part)))
}

impl Build {
    /// `path` is what the user gave, and `files` are the compiled files there. Among several, a broken one is left out.
    pub fn read(path: &Path, files: &[PathBuf], wanted: Option<&str>) -> Result<Self, InputError> {
        let (read_targets, all_targets, kernels, notes) = Default::default();
        let mut build =
            Self { path: path.into(), wanted: wanted.map(str::to_owned), read_targets, all_targets, kernels, notes };
        let faults: Vec<_> = files.iter().filter_map(|file| Some(build.add(file).err()?.in_file(file))).collect();
        if let Some(fault) = faults.first() {
            if files.len() == 1 || build.kernels.is_empty() {
                return Err(fault.clone());
            }
            let count = format!("{} of {} files cannot be read", faults.len(), files.len());
            build.notes.push(Note::warning(format!("{count}, so their kernels are left out. The first is {fault}")));
        }
        if build.kernels.is_empty() {
            return Err(build.lack_of_kernels().in_file(path));
        }
        Ok(build)
    }

    fn lack_of_kernels(&self) -> InputError {
        match &self.wanted {
            Some(wanted) if self.read_targets.is_empty() && !self.all_targets.is_empty() => {
                let targets = listed(self.all_targets.iter().map(|it| printable(it)), MOST_ARCHITECTURES);
                InputError::new(format!("it has no code for {}", printable(wanted)), format!("It has {targets}."))
            }
            _ => InputError::new("it holds no kernel for an AMD GPU", "Compile one with --offload-arch=ARCH."),
        }
    }

    fn add(&mut self, file: &Path) -> Result<(), InputError> {
        let variant = triton::variant_of(file)?.map(Arc::new);
        container::each_bundle(file, &mut |entries| {
            self.all_targets.extend(entries.iter().map(|entry| entry.target.clone()));
            let Some(first) = entries.first() else { return Ok(()) };
            let wanted = self.wanted.get_or_insert_with(|| architecture(&first.target).to_owned());
            // GPUs run without XNACK unless they are told otherwise.
            let meant = entries.iter().filter(|entry| is_meant(&entry.target, wanted));
            let chosen = meant.min_by_key(|entry| entry.target.contains("xnack+"));
            chosen.map_or(Ok(()), |entry| self.add_code_object(entry, variant.as_ref()))
        })
    }

    fn add_code_object(&mut self, entry: &Entry, variant: Option<&Arc<Variant>>) -> Result<(), InputError> {
        let (kernels, image) = (code_object::kernels(entry.bytes)?, Arc::<[u8]>::from(entry.bytes));
        self.read_targets.insert(entry.target.clone());
        for code_object::Kernel { symbol, mut resources, has_dynamic_stack } in kernels {
            resources.lds_bytes = resources.lds_bytes.saturating_add(variant.map_or(0, |it| it.lds_bytes));
            let namesakes = self.kernels.entry(demangle(&symbol)).or_default();
            // Each source file that uses a template has its own copy of the kernel.
            let is_copy =
                |it: &Kernel| it.compiled.resources == resources && (variant.is_none() || it.compiled.image == image);
            if !namesakes.iter().any(is_copy) {
                let compiled = CompiledKernel { symbol, resources, image: image.clone() };
                namesakes.push(Kernel { compiled, has_dynamic_stack, variant: variant.cloned() });
            }
        }
        Ok(())
    }

    pub fn into_workload(self) -> Workload {
        let (mut names, mut dispatches, mut compiled) =
            (KernelNames::default(), Dispatches::default(), BTreeMap::new());
        let (mut unbounded, mut has_other_than_triton) = (Vec::new(), false);
        for (name, namesakes) in &self.kernels {
            for (kernel, name) in namesakes.iter().zip(distinct_names(name, namesakes)) {
                let (id, resources) = (names.intern(&name), kernel.compiled.resources);
                let shape = Shape {
                    workgroup_size: Some(resources.workgroup_size),
                    lds_bytes: Some(resources.lds_bytes),
                    scratch_bytes: Some(resources.scratch_bytes),
                    ..Shape::default()
                };
                let (row, launch) = (dispatches.len() as u64, Launch { kernel: id, shape, ..Launch::default() });
                dispatches.push(Dispatch {
                    id: DispatchId(row),
                    launch,
                    start_ns: None,
                    duration: None,
                    counted: false,
                });
                compiled.insert(id, kernel.compiled.clone());
                unbounded.extend(kernel.has_dynamic_stack.then(|| printable(&name)));
                has_other_than_triton |= kernel.variant.is_none();
            }
        }
        let mut workload = Workload::new(&self.path, "compiled code", names, dispatches);
        (workload.compiled, workload.notes) = (compiled, self.notes.clone());
        self.describe_targets(&mut workload);
        workload.notes.push(Note::info(if has_other_than_triton {
            "Nothing was run: these are the compiler's numbers. A launch can ask for more LDS than they include."
        } else {
            "Nothing was run: these are the compiler's numbers."
        }));
        if !unbounded.is_empty() {
            workload.notes.push(Note::warning(format!(
                "The scratch of {} leaves out a stack whose size the compiler cannot know, as with recursion or calls \
                 through pointers.",
                listed(unbounded, MOST_NAMED)
            )));
        }
        workload
    }

    fn describe_targets(&self, workload: &mut Workload) {
        let Some(target) = self.read_targets.first() else { return };
        workload.machine.set(Machine::ARCH, architecture(target));
        workload.machine.set(Machine::COMPILED_FOR, target);
        let unread = || self.all_targets.difference(&self.read_targets);
        let others = unread().map(|it| architecture(it)).filter(|it| *it != architecture(target));
        let others = Vec::from_iter(BTreeSet::from_iter(others));
        if !others.is_empty() {
            workload.machine.set(Machine::ALSO_COMPILED_FOR, others.join(" "));
        }
        if unread().next().is_some() {
            let unread = listed(unread().map(|it| printable(it)), MOST_ARCHITECTURES);
            let text = format!("This is the code for {}. --offload-arch chooses another: {unread}.", printable(target));
            workload.notes.push(Note::info(text));
        }
    }
}

/// Kernels of one name are told apart by the options that differ, and where that is not enough, by their folders.
fn distinct_names(name: &str, namesakes: &[Kernel]) -> Vec<String> {
    if namesakes.len() == 1 {
        return vec![name.to_owned()];
    }
    let options = |kernel: &Kernel| kernel.variant.as_ref().map_or(Vec::new(), |variant| variant.options.clone());
    let mut shared = options(&namesakes[0]);
    namesakes.iter().map(options).for_each(|own| shared.retain(|option| own.contains(option)));
    let mut labels: Vec<Vec<String>> =
        namesakes.iter().map(|it| options(it).into_iter().filter(|it| !shared.contains(it)).collect()).collect();
    let further_words: [&dyn Fn(usize) -> Option<String>; 2] =
        [&|at| namesakes[at].variant.as_ref().map(|it| it.hash.clone()), &|at| Some(format!("#{}", at + 1))];
    for word_for in further_words {
        let mut counts = BTreeMap::<Vec<String>, usize>::new();
        labels.iter().for_each(|label| *counts.entry(label.clone()).or_default() += 1);
        for (at, label) in labels.iter_mut().enumerate().filter(|(_, label)| counts[&**label] > 1) {
            label.extend(word_for(at));
        }
    }
    let named =
        |label: &Vec<String>| if label.is_empty() { name.into() } else { format!("{name} [{}]", label.join(" ")) };
    labels.iter().map(named).collect()
}
