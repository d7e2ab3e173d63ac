//! The skills for coding agents: installing them, and running each of their commands against the stand-in SDK.

use super::manual::Reader;
use crate::harness::Scratch;

/// An agent's context is precious.
const MOST_BYTES: usize = 6000;

#[test]
fn every_command_of_every_skill_works_and_prints_a_few_kilobytes() {
    let scratch = Scratch::new();
    scratch.rpc("skills install skills").exits(0);
    assert_eq!(scratch.list("skills").len(), 3);
    let mut commands = 0;
    for name in scratch.list("skills") {
        let text = scratch.read(&format!("skills/{name}/SKILL.md"));
        assert!(text.starts_with(&format!("---\nname: {name}\ndescription: ")));
        let reader = Reader::new();
        for line in text.lines().filter(|line| line.starts_with("rpc ")) {
            let printed = reader.run(line);
            assert!(printed.len() < MOST_BYTES, "`{line}` printed {} bytes", printed.len());
            commands += 1;
        }
    }
    assert!(commands > 10);
}

#[test]
fn a_skill_that_was_edited_is_replaced_only_on_request() {
    let scratch = Scratch::new();
    scratch.write("skills/rpc-slow-run/SKILL.md", "mine");
    scratch.rpc("skills install skills").assert_refused(&["--overwrite"]);
    assert_eq!(scratch.list("skills"), ["rpc-slow-run"]);
    scratch.rpc("skills install skills --overwrite").exits(0);
    scratch.rpc("skills install skills").exits(0);
}
