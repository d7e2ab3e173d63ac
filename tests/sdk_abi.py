"""Holds the native tool's and the stand-in's definitions of the SDK's ABI to tables computed from the real headers.

Each side's structs, fields and constants become compile-time assertions in its own language.
Usage: sdk_abi.py TOOL_ABI.rs STAND_IN_ABI.h SAMPLING.rs TABLE.csv...
"""

import csv
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Field:
    offset: int
    size: int
    bits: range | None


@dataclass
class Table:
    sizes: dict[str, int] = field(default_factory=dict)
    fields: dict[tuple[str, str], Field] = field(default_factory=dict)
    constants: dict[str, int] = field(default_factory=dict)


def read_rows(path: Path, table: Table) -> None:
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            struct = row["type"].replace("@", "_").replace(".", "_")
            if row["kind"] == "struct":
                table.sizes[struct] = int(row["size"])
            elif row["kind"] == "field":
                ends = re.fullmatch(r"bits (\d+)\.\.(\d+)", row["value"])
                bits = range(int(ends[1]), int(ends[2])) if ends else None
                table.fields[struct, row["member"]] = Field(int(row["offset"]), int(row["size"]), bits)
            elif "@" not in row["type"]:
                table.constants[row["member"].upper()] = int(row["value"])


def rust_assertions(source: str, table: Table) -> list[str]:
    conditions = []
    structs = re.findall(r"/// `(\w+)`(, prefix)?\n#\[repr\(C\)\]\npub struct (\w+) \{(.*?)\n\}", source, re.DOTALL)
    if len(structs) != source.count("pub struct"):
        sys.exit("a struct of the tool does not name its C original")
    for original, is_prefix, name, body in structs:
        conditions.append(f"size_of::<{name}>() {'<=' if is_prefix else '=='} {table.sizes[original]}")
        for member, kind in re.findall(r"pub ([\w#]+): (.*),", body):
            expected = table.fields[original, member.removeprefix("r#")]
            conditions.append(f"std::mem::offset_of!({name}, {member}) == {expected.offset}")
            conditions.append(f"size_of::<{kind}>() == {expected.size}")
    for name in re.findall(r"pub const (\w+):", source):
        conditions.append(f"{name} as i64 == {table.constants['ROCPROFILER_' + name]}")
    return [f"const _: () = assert!({condition});" for condition in conditions]


def c_assertions(source: str, table: Table) -> list[str]:
    conditions = []
    for body, name in re.findall(r"typedef (?:struct|union) \{([^}]*)\} (\w+);", source):
        conditions.append(f"sizeof({name}) == {table.sizes[name]}")
        for member in re.findall(r"(\w+)(?:\[\d+\])?(?: : \d+)?[,;]", re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body)):
            expected = table.fields[name, member]
            if expected.bits is None:
                conditions.append(f"offsetof({name}, {member}) == {expected.offset}")
                conditions.append(f"sizeof((({name} *)0)->{member}) == {expected.size}")
    for name in re.findall(r"(ROCPROFILER_\w+) =", source):
        conditions.append(f"{name} == {table.constants[name.upper()]}")
    return [f'_Static_assert({condition}, "{condition}");' for condition in conditions]


def check_bit_fields(path: Path, table: Table) -> None:
    """C has no offsetof for a bit field, so a program fills each one and looks at the bytes."""
    steps = []
    for body, name in re.findall(r"typedef struct \{([^}]*)\} (\w+);", path.read_text()):
        for member in re.findall(r"(\w+) : \d+", body):
            expected = table.fields[name, member]
            ones = sum(1 << bit for bit in expected.bits or []) << 8 * expected.offset
            image = ",".join(map(str, ones.to_bytes(table.sizes[name], "little")))
            steps.append(
                f"{{ static {name} it; it.{member} = -1; "
                f'if (memcmp(&it, (unsigned char[]){{{image}}}, sizeof it)) return puts("{name}.{member}"), 1; }}'
            )
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "bits.c")
        lines = [path.read_text(), "#include <stdio.h>", "#include <string.h>", "int main(void) {", *steps, "}"]
        program.write_text("\n".join(lines))
        subprocess.run(["cc", "-w", program, "-o", program.with_suffix("")], check=True)
        if not steps or subprocess.run([program.with_suffix("")], check=False).returncode != 0:
            sys.exit(f"{path}: a bit field differs from the SDK's headers")
    print(f"{path}: {len(steps)} bit fields agree")


def check_names(path: Path, table: Table) -> None:
    """A sample's instruction type and stall reason are positions in a list of names."""
    for constant, enum in [("INSTRUCTION_TYPES", "TYPE"), ("STALL_REASONS", "NOT_ISSUED_REASON")]:
        (words,) = re.findall(rf'const {constant}: &str = "([^"]*)"', path.read_text())
        prefix = f"ROCPROFILER_PC_SAMPLING_INSTRUCTION_{enum}_"
        ours = {prefix + name: value for value, name in enumerate(re.findall(r"\w+", words))}
        if ours != {name: value for name, value in table.constants.items() if name.startswith(prefix)}:
            sys.exit(f"{path}: {constant} differs from the SDK's headers")
        print(f"{path}: the {len(ours)} names of {constant} agree")


def check(path: Path, assertions: list[str], compiler: list[str]) -> None:
    if not assertions:
        sys.exit(f"{path}: found nothing to check")
    with tempfile.TemporaryDirectory() as folder:
        checked = Path(folder, "checked" + path.suffix)
        checked.write_text("\n".join([path.read_text(), *assertions]))
        if subprocess.run([*compiler, str(checked)], cwd=folder, check=False).returncode != 0:
            sys.exit(f"{path} differs from the SDK's headers")
    print(f"{path}: {len(assertions)} sizes, offsets and constants agree")


def main() -> None:
    tool, stand_in, sampling, *table_paths = map(Path, sys.argv[1:])
    table = Table()
    for path in table_paths:
        read_rows(path, table)
    rustc = ["rustc", "--edition=2024", "--crate-type=lib", "--emit=metadata"]
    check(tool, rust_assertions(tool.read_text(), table), rustc)
    check(stand_in, c_assertions(stand_in.read_text(), table), ["cc", "-w", "-fsyntax-only", "-x", "c"])
    check_bit_fields(stand_in, table)
    check_names(sampling, table)


if __name__ == "__main__":
    main()
