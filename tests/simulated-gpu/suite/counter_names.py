"""Which hardware event a counter's name stands for. The installation's own definitions say, where it has any."""

import functools
import json
import re
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped,unused-ignore]
from simulate import real_rocm

from suite.journal import Event


@functools.cache
def sdk_counters() -> Any:
    with (real_rocm() / "share/rocprofiler-sdk/counter_defs.yaml").open() as file:
        return yaml.safe_load(file)["rocprofiler-sdk"]["counters"]


class CounterNames:
    def __init__(self, workload: Path) -> None:
        self.defined_by_sdk: set[str] = set()
        self._events: dict[str, Event] = {}
        self._accumulated: dict[str, str] = {}
        architecture = json.loads((workload / "rpc-workload.json").read_text())["architecture"]
        for request in workload.glob("*/request.json"):
            for definition in json.loads(request.read_text())["definitions"]:
                self._add_from_pack(definition["name"], definition["source"])
        for counter in sdk_counters():
            for definition in counter["definitions"]:
                if architecture in definition["architectures"]:
                    self._add_from_sdk(counter["name"], definition)

    def _add_from_pack(self, name: str, source: Any) -> None:
        if "event" in source:
            self._events[name] = Event(source["event"]["block"], source["event"]["event"])
        else:
            self._accumulated[name] = source["accumulator"]["of"]

    def _add_from_sdk(self, name: str, definition: Any) -> None:
        self.defined_by_sdk.add(name)
        if "event" in definition:
            self._events[name] = Event(definition["block"], int(definition["event"]))
        elif accumulation := re.fullmatch(r"accumulate\((\w+), *HIGH_RES\)", definition["expression"]):
            self._accumulated[name] = accumulation[1]

    def event_of(self, name: str) -> Event:
        if name in self._accumulated:
            return self._events[self._accumulated[name]]._replace(is_accumulated=True)
        return self._events[name]
