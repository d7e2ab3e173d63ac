//! Runs the `sh` blocks of the README and the manual, each page in a folder of its own, against the stand-in SDK.
//!
//! A `yaml` block that starts with `# NAME` is saved under that name. A `text` block right after an `sh` block is an
//! excerpt of its output. The `console` blocks have walk-throughs of their own.

use std::fs;
use std::path::Path;

use rpc_stand_in::StandIn;

use super::scene::Scene;
use crate::harness::{Finished, RPC, assert_excerpt};

/// What `./app` does, whatever its arguments. One range is a PyTorch operator's.
const STEPS: &str = "'push=aten::addmm:net.py:3|scope=FUNCTION|torch' gemm:16 pop saxpy:16";
/// A command with one of these needs a cluster, a server, Python or ROCm, or has a test of its own. Only its flags are
/// checked.
const NOT_RUN: [&str; 8] = ["simulate.py ", "srun ", "mpirun ", "--rank", ".parts", "--attach-pid", "train.py", " ci/"];

pub struct Reader(Scene);

impl Reader {
    pub fn new() -> Self {
        let scene = Scene::on(StandIn::new().gpus(&["gfx942"]));
        let script = format!("#!/bin/sh\nexec '{}' {STEPS}\n", scene.rocm.app().display());
        fs::write(scene.path("app.sh"), script).unwrap();
        Self(scene)
    }

    fn shell(&self, line: &str) -> Finished {
        let script = format!("rpc() {{ \"$0\" \"$@\"; }}; {}", line.replace("./app", "sh app.sh"));
        Finished::of(
            self.0
                .command("sh -c")
                .arg(script)
                .arg(RPC)
                .env("COLUMNS", "200")
                .env("ROCPROF_ATT_LIBRARY_PATH", StandIn::decoder_folder()),
        )
    }

    /// Records each workload that the command reads and the page takes for granted.
    fn provide_for(&self, command: &str) {
        let words: Vec<_> = command.split_whitespace().collect();
        let names_a_workload = |pair: &&[&str]| {
            matches!(pair[0], "-p" | "--baseline") || pair[0] == "analyze" && !pair[1].starts_with('-')
        };
        for pair in words.windows(2).filter(names_a_workload) {
            if !self.0.path(pair[1]).exists() {
                self.shell(&format!(
                    "rpc profile --no-roof --marker-trace --iteration-multiplexing -d {} -- ./app",
                    pair[1]
                ))
                .exits(0);
            }
        }
    }

    /// Gives what it printed.
    pub fn run(&self, line: &str) -> String {
        let (command, remark) = line.split_once(" # ").unwrap_or((line, ""));
        let command = command.split(" | ").next().unwrap().trim();
        let own = command.split_once("rpc ").filter(|(before, _)| !before.ends_with('/')).map(|(_, own)| own);
        let ran = match own {
            Some(own) if NOT_RUN.iter().any(|word| line.contains(word)) => {
                let flags = own.split(" -- ").next().unwrap().replace("$!", "1").replace("\"$pass\"", "1");
                self.shell(&format!("rpc {flags} --help"))
            }
            Some(own) => {
                self.provide_for(own);
                // Each example stands alone.
                let is_recording = own.starts_with("profile ") && !own.contains("--dry-run");
                is_recording.then(|| fs::remove_dir_all(self.0.path("workloads/app")));
                self.shell(&format!("rpc {own}"))
            }
            None if command.starts_with("sed ") => self.shell(command),
            None => return String::new(),
        };
        assert_eq!(ran.code, Some(remark.contains("exits with 1").into()), "`{line}`: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }
}

fn follow(page: &Path) -> usize {
    let (text, reader) = (fs::read_to_string(page).unwrap().replace("\\\n", " "), Reader::new());
    let (parts, mut printed, mut commands) = (text.split("```").collect::<Vec<_>>(), None::<String>, 0);
    for [prose, block] in parts.as_chunks().0 {
        let (language, body) = block.split_once('\n').unwrap_or_default();
        let output = printed.take().filter(|_| prose.trim().is_empty());
        match (language, body.lines().next().and_then(|line| line.strip_prefix("# ")), output) {
            ("sh", ..) => {
                commands += body.matches("rpc ").count();
                printed = Some(body.lines().map(|line| reader.run(line)).collect());
            }
            ("yaml", Some(name), _) if name.ends_with(".yaml") => {
                fs::create_dir_all(reader.0.path(name).parent().unwrap()).unwrap();
                fs::write(reader.0.path(name), body).unwrap();
            }
            ("text", _, Some(output)) => assert_excerpt(body, &output, &page.to_string_lossy()),
            _ => {}
        }
    }
    commands
}

fn pages() -> Vec<std::path::PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["guide", "reference", "extending", "internals"].map(|folder| root.join("docs").join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md")).chain([root.join("README.md")]).collect()
}

#[test]
fn every_command_works_and_prints_what_the_page_shows() {
    let commands: usize = std::thread::scope(|scope| {
        let readers: Vec<_> = pages().into_iter().map(|page| scope.spawn(move || follow(&page))).collect();
        readers.into_iter().map(|reader| reader.join().unwrap()).sum()
    });
    assert!(commands > 50, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(heading.is_empty() || has_heading(fs::read_to_string(target).unwrap()), "{page:?} links to {link}");
        }
    }
}
