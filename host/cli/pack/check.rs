//! `rpc pack check` and `rpc pack build`.

use std::path::{Path, PathBuf};

use clap::Args;
use rpc_authoring::{Checked, Line};
use rpc_model::pack::{NamedFormula, Requirement};
use rpc_model::text::{counted, escape_controls, shell_word};
use rpc_model::{Focus, InputError, PackFault, PackFaults};
use rpc_pack::PackSource;
use rpc_runtime::Host;
use unicode_width::UnicodeWidthStr;

use crate::{Exit, console};

/// Of a longer line, so many characters are shown on each side of a fault.
const CONTEXT: usize = 100;

#[derive(Args)]
pub struct Check {
    /// A pack's folder, or one YAML file
    path: PathBuf,
}

#[derive(Args)]
pub struct Build {
    /// A pack's folder, or one YAML file
    path: PathBuf,

    /// The file to write [default: NAME.wasm]
    #[arg(short, long, value_name = "FILE.wasm")]
    output: Option<PathBuf>,
}

/// The pack and where it was checked, or its faults.
type Verdict = Result<(PackSource, Vec<Checked>), Vec<PackFault>>;

fn checked(host: &Host, path: &Path) -> Result<Verdict, InputError> {
    let source = match rpc_pack::read_folder(path, path)? {
        Ok(source) => source,
        Err(faults) => return Ok(Err(faults.into_iter().collect())),
    };
    let verdict = match host.lines_through(&source, path) {
        Ok(lines) => {
            let lines = lines.iter().map(|line| Line { architectures: &line.architectures, layers: line.layers() });
            rpc_authoring::check(&source, &lines.collect::<Vec<_>>(), &host.catalog.extra_panels())
        }
        Err(error) => {
            let key = if source.adds_to.is_some() { "adds_to" } else { "extends" };
            Err(vec![rpc_pack::locate(PackFault::from(error).under(&[key]), &source.files)])
        }
    };
    Ok(verdict.map(|lines| (source, lines)))
}

/// In the form that compilers use, so that an editor can jump to it.
fn describe(fault: &PackFault) -> String {
    let (Some(file), Focus::Found(at)) = (&fault.file, &fault.focus) else {
        return format!("{}\n", escape_controls(&fault.clone().into_error().to_string()));
    };
    let message = format!("{}:{}:{}: {}. {}", file.display(), at.line, at.column, fault.cause, fault.remedy);
    let part =
        |from: usize, count: usize| escape_controls(&at.line_text.chars().skip(from).take(count).collect::<String>());
    let column = at.column.saturating_sub(1);
    let before = part(column.saturating_sub(CONTEXT), column.min(CONTEXT));
    let (after, indent) = (part(column, CONTEXT), " ".repeat(before.width()));
    format!("{}\n{:>5} | {before}{after}\n      | {indent}^\n", escape_controls(&message), at.line)
}

fn describe_all(faults: &[PackFault]) -> String {
    let more = if faults.len() >= PackFaults::MOST { ", and the search stopped there" } else { "" };
    format!("{}{}{more}", faults.iter().map(describe).collect::<String>(), counted(faults.len(), "fault"))
}

/// What is no fault, but is still the author's to do.
fn describe_gaps(undefined: &[Requirement], inherited_limits: &[NamedFormula]) -> String {
    let mut text = String::new();
    if !undefined.is_empty() {
        text += &format!(
            "  It still has to define {}. Until then, what needs one is N/A.\n",
            counted(undefined.len(), "name")
        );
    }
    for Requirement { name, about, formerly } in undefined {
        let assumed = formerly.map(|number| format!(" Without `format: 3`, {number} is assumed.")).unwrap_or_default();
        text += &format!("    {}\n", escape_controls(&format!("{name}: {about}{assumed}")));
    }
    if !inherited_limits.is_empty() {
        let limits: Vec<_> = inherited_limits.iter().map(|it| format!("{} {}", it.name, it.formula.text)).collect();
        text +=
            &format!("  Check that these inherited limits are this GPU's: {}.\n", escape_controls(&limits.join(", ")));
    }
    text
}

impl Check {
    pub fn run(self, host: &Host) -> Result<Exit, InputError> {
        let (source, lines) = match checked(host, &self.path)? {
            Ok(sound) => sound,
            Err(faults) => {
                console::print(&format!("{}.\n", describe_all(&faults)));
                return Ok(Exit::Drift);
            }
        };
        let mut text = format!("{} {} has no faults.\n", source.pack.name, source.version);
        for Checked { architectures, metrics, tables, tests, undefined, inherited_limits } in lines {
            let served = if architectures.is_empty() { "as a base".to_owned() } else { architectures.join(", ") };
            let (metrics, tables, tests) =
                (counted(metrics, "metric"), counted(tables, "table"), counted(tests, "test"));
            text += &format!("  {served}: {metrics}, {tables}, {tests} passed\n");
            text += &describe_gaps(&undefined, &inherited_limits);
        }
        Ok(console::print(&text))
    }
}

impl Build {
    pub fn run(self, host: &Host) -> Result<Exit, InputError> {
        if let Some(file) = self.output.as_ref().filter(|file| file.extension().is_none_or(|end| end != "wasm")) {
            return Err(InputError::new("rpc loads only .wasm files", "End the name in .wasm.").in_file(file));
        }
        let refusal = |faults: Vec<PackFault>| {
            InputError::new(format!("the check failed:\n{}", describe_all(&faults)), "Nothing was built.")
        };
        let (source, _) = checked(host, &self.path)?.map_err(refusal)?;
        if source.adds_to.is_some() {
            let remedy = "Pass it to --pack, or replace `adds_to` with `name`, `extends` and `architectures`.";
            return Err(InputError::new("an addition is no pack of its own", remedy).in_file(&self.path));
        }
        // Formulas name their files. Named after the pack, the same text gives the same bytes wherever it lies.
        let source = rpc_pack::parse_folder(&self.path, Path::new(&source.pack.name))?;
        let file = self.output.unwrap_or_else(|| format!("{}.wasm", source.pack.name).into());
        let inputs = [rpc_pack::files_of(&self.path), host.yaml_files()].concat();
        crate::overwriting::check(&file, &inputs, "--output")?;
        let kibibytes = rpc_authoring::build(&source, &file)?.div_ceil(1024);
        let (name, version, file) = (&source.pack.name, &source.version, file.to_string_lossy());
        let next = shell_word(&file);
        Ok(console::print(&format!(
            "Built {name} {version}: {file}, {kibibytes} KiB. Next: rpc plugins install {next}\n"
        )))
    }
}
