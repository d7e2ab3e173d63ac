//! The flags that select dispatches. Each may be given once for all workloads, or once for each.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use rpc_model::InputError;
use rpc_query::{DispatchPattern, Filter, NamePattern, TimeWindow};

use super::selections::{self, OPERATOR_FLAGS};

/// The values of each occurrence of a flag. Clap's derive cannot keep them apart.
struct PerPath<T> {
    flag: &'static str,
    occurrences: Vec<Vec<T>>,
}

impl<T: Clone + Send + Sync + 'static> PerPath<T> {
    fn read(matches: &ArgMatches, flag: &'static str) -> Self {
        let occurrences = matches.get_occurrences::<T>(flag).into_iter().flatten();
        Self { flag, occurrences: occurrences.map(|values| values.cloned().collect()).collect() }
    }

    fn for_path(&self, position: usize, paths: usize) -> Result<Vec<T>, InputError> {
        match self.occurrences.len() {
            given if given <= 1 || paths == 1 => Ok(self.occurrences.concat()),
            given if given == paths => Ok(self.occurrences[position].clone()),
            given => {
                let cause = format!("--{} is given {given} times for {paths} workloads", self.flag);
                Err(InputError::new(cause, "Give it once for all of them, or once after each -p."))
            }
        }
    }
}

pub struct FilterFlags {
    kernel: PerPath<u32>,
    kernel_name: PerPath<NamePattern>,
    exclude_kernel: PerPath<NamePattern>,
    skip_launches: PerPath<u32>,
    time_window: PerPath<TimeWindow>,
    step: PerPath<String>,
    dispatch: PerPath<DispatchPattern>,
    gpu_id: PerPath<u32>,
    rank: PerPath<u32>,
    operators: [PerPath<String>; OPERATOR_FLAGS.len()],
    operator: PerPath<String>,
    select: PerPath<(String, String)>,
}

impl FilterFlags {
    pub fn for_path(&self, position: usize, paths: usize) -> Result<Filter, InputError> {
        let mut selectors = selections::selectors(self.select.for_path(position, paths)?);
        for (flag, globs) in OPERATOR_FLAGS.iter().zip(&self.operators) {
            selectors.extend(flag.selector(&globs.for_path(position, paths)?));
        }
        selectors.extend(selections::selector_of_any_kind(&self.operator.for_path(position, paths)?));
        selectors.extend(selections::selector_of_steps(&self.step.for_path(position, paths)?));
        Ok(Filter {
            skipped_launches: self.skip_launches.for_path(position, paths)?.pop().unwrap_or(0),
            window: self.time_window.for_path(position, paths)?.pop(),
            excluded_names: self.exclude_kernel.for_path(position, paths)?,
            selectors,
            within: None,
            gpus: self.gpu_id.for_path(position, paths)?,
            ranks: self.rank.for_path(position, paths)?,
            dispatches: self.dispatch.for_path(position, paths)?,
            kernel_places: self.kernel.for_path(position, paths)?,
            kernel_names: self.kernel_name.for_path(position, paths)?,
        })
    }
}

fn kernel_place(text: &str) -> Result<u32, &'static str> {
    text.parse().map_err(|_| "give a kernel's number in Top Kernels, or select by name with --kernel-name")
}

impl Args for FilterFlags {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str, value: &'static str, help: &'static str| {
            Arg::new(name).long(name).value_name(value).help(help).action(ArgAction::Append).help_heading("Filters")
        };
        let list = |name, value, help| flag(name, value, help).num_args(1..).value_delimiter(',');
        let globs =
            |it: selections::OperatorFlag| list(it.name, "GLOB", it.help).num_args(0..).default_missing_value("all");
        let command = command.args([
            list("kernel", "N", "Kernels by their place in Top Kernels. 0 is the kernel with the most time")
                .short('k')
                .value_parser(kernel_place),
            flag("kernel-name", "REGEX", "Kernels whose name or alias matches, or holds this very text")
                .value_parser(value_parser!(NamePattern)),
            flag("exclude-kernel", "REGEX", "Leave out the kernels whose name or alias matches")
                .value_parser(value_parser!(NamePattern)),
            flag("skip-launches", "N", "Leave out each kernel's first N launches in each process, as its warm-up")
                .value_parser(value_parser!(u32)),
            list("step", "STEP", "The dispatches of these steps: 3, 3-5, or steady for those after the start-up"),
            flag(
                "time-window",
                "FROM-TO",
                "The dispatches that start in this time after their process's first, as in 1.5s-2s or 200ms-",
            )
            .allow_hyphen_values(true)
            .value_parser(value_parser!(TimeWindow)),
            list("dispatch", "ID", "Dispatches by id: 7, 3-9 or '> 5'. With several processes, write PROCESS:7")
                .short('d')
                .value_parser(value_parser!(DispatchPattern)),
            list("rank", "N", "Ranks of a parallel job [default: all]").value_parser(value_parser!(u32)),
            list("gpu-id", "N", "GPUs, as the dispatch list numbers them").value_parser(value_parser!(u32)),
        ]);
        let of_any_kind = list(
            "operator",
            "[KIND:]GLOB",
            "The dispatches of operators or ranges of any kind, as in 'torch:*conv*' 'user:step'",
        );
        command.args(OPERATOR_FLAGS.map(globs)).arg(of_any_kind.num_args(0..).default_missing_value("all")).arg(
            flag("select", "ANALYSIS:NAME", "The dispatches that an analysis selects under this name")
                .value_parser(selections::selection),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for FilterFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            kernel: PerPath::read(matches, "kernel"),
            kernel_name: PerPath::read(matches, "kernel-name"),
            exclude_kernel: PerPath::read(matches, "exclude-kernel"),
            skip_launches: PerPath::read(matches, "skip-launches"),
            time_window: PerPath::read(matches, "time-window"),
            step: PerPath::read(matches, "step"),
            dispatch: PerPath::read(matches, "dispatch"),
            rank: PerPath::read(matches, "rank"),
            gpu_id: PerPath::read(matches, "gpu-id"),
            operators: OPERATOR_FLAGS.map(|flag| PerPath::read(matches, flag.name)),
            operator: PerPath::read(matches, "operator"),
            select: PerPath::read(matches, "select"),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
