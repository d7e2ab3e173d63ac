"""Follows docs/extending/plugins.md as a new author would: with a copy of the binary, in an empty folder.

usage: walkthrough.py RPC rust|python

Each `$` line of a section's console blocks must succeed, and print the lines that the manual shows under it.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MANUAL = HERE.parent.parent / "docs/extending/plugins.md"


def steps(heading: str) -> list[list[str]]:
    """Each command, followed by the lines that it prints."""
    section = MANUAL.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = "".join(re.findall(r"```console\n(.*?)```", section, re.DOTALL))
    found = [step.splitlines() for step in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]]
    assert found, f"{heading} has no commands"
    return found


def run(command: str) -> str:
    print(f"$ {command}", flush=True)
    done = subprocess.run(command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"it exited with {done.returncode}:\n{done.stdout}"
    return done.stdout


def follow(heading: str) -> None:
    for command, *shown in steps(heading):
        if command.startswith("cd "):
            os.chdir(command.removeprefix("cd "))
            continue
        printed = rest = run(command)
        for line in shown:
            assert line in rest, f"it did not print {line!r}:\n{printed}"
            rest = rest.split(line, 1)[1]


def check_totals(table: str) -> None:
    """The template's numbers are the JSON writer's."""
    document = json.loads(run("rpc analyze --example -q -b 0 --output-format json --output-name -"))
    totals = [kernel["sum_ns"] for kernel in document["workloads"][0]["kernels"][:2]]
    made_by, _, *rows = Path(table).read_text().splitlines()
    assert [float(row.split("\t")[4]) for row in rows] == totals, rows
    assert "pack gfx942 1.1.0" in made_by and "tsv 0.1.0" in made_by, made_by


def check_that_a_panic_is_explained() -> None:
    os.chdir("tsv")
    source = Path("src/lib.rs")
    source.write_text(source.read_text().replace("file.finish()", 'file.finish().and_then(|()| panic!("oops"))'))
    run("cargo build --release --target wasm32-unknown-unknown")
    run("rpc plugins install target/wasm32-unknown-unknown/release/plugin.wasm")
    log = run("rpc analyze --example --output-format tsv; test $? = 3")
    assert "tsv: panicked at src/lib.rs:" in log and "tsv: oops" in log, log


def check_that_python_has_no_authority() -> None:
    secret, outside = Path("secret").resolve(), Path("outside").resolve()
    secret.write_text("the user's")
    shutil.copy(HERE / "probe.py", "probe.py")
    run("../tools/bin/componentize-py --wit-path wit --world writer componentize probe --output probe.wasm")
    run(f"rpc plugins install probe.wasm --manifest '{HERE}/probe.yaml'")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = f"-O probe.read={secret} -O probe.write={outside} -O probe.port={listener.getsockname()[1]}"
        report = run(f"rpc analyze --example -q -b 0 --output-format probe {options}")
        listener.setblocking(False)
        try:
            listener.accept()
            raise AssertionError("the plugin reached the listener")
        except BlockingIOError:
            pass
    refused = ["read: FileNotFoundError", "list: FileNotFoundError", "write: FileNotFoundError"]
    assert report.splitlines() == [*refused, "connect: PermissionError", "environment: KeyError"], report
    assert not outside.exists()


def main() -> None:
    rpc, language = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for folder in ("bin", "empty"):
            (root / folder).mkdir()
        shutil.copy(rpc, root / "bin/rpc")
        for variable in ("RPC_PLUGIN_PATH", "CARGO_TARGET_DIR"):
            os.environ.pop(variable, None)
        os.environ.update(PATH=f"{root}/bin:{os.environ['PATH']}", XDG_DATA_HOME=f"{root}/data")
        # The crates share the build of their dependencies.
        os.environ.update(XDG_CACHE_HOME=f"{root}/cache", CARGO_BUILD_BUILD_DIR=f"{root}/build")
        os.chdir(root / "empty")
        if language == "rust":
            follow("A writer in Rust")
            check_totals("tsv/top.tsv")
            follow("An analysis in Rust")
            check_that_a_panic_is_explained()
        else:
            follow("A writer in Python")
            check_totals("top.tsv")
            check_that_python_has_no_authority()


if __name__ == "__main__":
    main()
