"""Fails if the modules of a host crate import one another in a circle.

A module counts as one with the modules below it, so a parent and its child may use each other, but two siblings may
not. A name is followed through `use` to the module that defines it. Tests are left out, and so are method calls, which
name no module.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

USE = re.compile(r"^ *(?:pub\S* )?use ([\w\s:{},*]+);", re.MULTILINE)
QUALIFIED = re.compile(r"(?<![:\w])(?:\w+::)+\w+")

# Importer and imported. A session runs plugins, and a running plugin asks its session for data and for others' results.
INTENDED: set[tuple[Name, Name]] = {(("sandbox",), ("session",))}


def used_paths(tree: str) -> Iterator[str]:
    """`a::{b, c::{d}}` gives `a::b` and `a::c::d`."""
    prefixes = [""]
    for piece, delimiter in re.findall(r"\s*([^{},]*)([{},]|$)", tree):
        if delimiter == "{":
            prefixes.append(prefixes[-1] + piece)
            continue
        if piece:
            yield prefixes[-1] + piece.strip()
        if delimiter == "}":
            prefixes.pop()


def modules_in(folder: Path) -> dict[Name, str]:
    """The code of each module, without comments and tests."""
    modules = {}
    for file in folder.rglob("*.rs"):
        name = file.relative_to(folder).with_suffix("").parts
        if not name[-1].endswith("tests"):
            code = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
            modules[name[:-1] if name[-1] in ("mod", "lib", "main") else name] = re.sub(r"//.*", "", code)
    return modules


def circle_in(modules: dict[Name, str]) -> list[Name]:
    """One circle of sibling modules, each importing the next. Empty if there is none."""
    imported: dict[Name, Name] = {}
    mentioned: list[tuple[Name, Name]] = []
    for module, code in modules.items():
        uses = [path for tree in USE.findall(code) for path in used_paths(tree)]
        for path in uses + QUALIFIED.findall(USE.sub("", code)):
            target, _, alias = path.partition(" as ")
            words = [word for word in target.split("::") if word != "self"]
            if not words or (words[0] not in ("crate", "super") and (*module, words[0]) not in modules):
                continue
            start = () if words[0] == "crate" else module[: len(module) - words.count("super")]
            name = (*start, *(word for word in words if word not in ("crate", "super")))
            mentioned.append((module, name))
            if path in uses and name:
                imported[(*module, alias or name[-1])] = name

    def home(name: Name) -> Name:
        depth = max(length for length in range(len(name) + 1) if name[:length] in modules)
        origin = imported.get(name[: depth + 1]) if depth < len(name) else None
        return home(origin + name[depth + 1 :]) if origin and origin != name[: depth + 1] else name[:depth]

    importers: dict[Name, set[Name]] = defaultdict(set)
    for module, name in mentioned:
        other = home(name)
        fork = next((at for at, (own, theirs) in enumerate(zip(module, other, strict=False), 1) if own != theirs), None)
        if fork and (module[:fork], other[:fork]) not in INTENDED:
            importers[other[:fork]].add(module[:fork])
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def main() -> int:
    through_the_root = {(): "pub use a::A;", ("a",): "use crate::{b::{self}};", ("b",): "fn f(_: super::A) {}"}
    assert len(circle_in(through_the_root)) == 3, "the check misses a circle that it is shown"

    roots = [*Path("host").rglob("src/lib.rs"), Path("host/cli/main.rs"), *Path("native-tool").rglob("src/lib.rs")]
    circles = {root.parent: circle_in(modules_in(root.parent)) for root in roots}
    for folder, circle in circles.items():
        if circle:
            print(f"{folder}: {' imports '.join('::'.join(module) for module in circle)}")
    return 1 if any(circles.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
