"""A writer: a line for each of the top kernels. componentize-py makes `wit_world` from wit/."""

from wit_world.imports.data import Session
from wit_world.imports.sinks import Output
from wit_world.imports.values import PluginOption


def escape_controls(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


class WitWorld:
    def write_output(self, session: Session, output: Output, options: list[PluginOption]) -> None:
        top = {option.name: option.value.value for option in options}["top"]
        settings = session.settings()
        plugins = ", ".join(f"{plugin.kind} {plugin.name} {plugin.version}" for plugin in settings.plugins)
        lines = [f"# rpc {settings.host_version} with {plugins}", "workload\tsimulated\tkernel\tlaunches\ttotal_ns"]
        for workload in session.workloads():
            info = workload.info()
            for kernel in workload.kernels()[:top]:
                path, name = escape_controls(info.path), escape_controls(kernel.short_name)
                total = f"{kernel.durations.sum:.0f}" if kernel.durations else "N/A"
                lines.append(f"{path}\t{str(info.simulated).lower()}\t{name}\t{kernel.count}\t{total}")
        output.bytes(None).write("".join(f"{line}\n" for line in lines).encode())
