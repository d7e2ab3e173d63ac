"""load_extension.py LIBRARY COMMAND…: loads the library, says which libstdc++ came with it, and runs the command."""

import ctypes
import subprocess
import sys
from pathlib import Path

ctypes.CDLL(sys.argv[1])
mappings = Path("/proc/self/maps").read_text().splitlines()
print("C++ libraries:", *sorted({line.split()[-1] for line in mappings if "libstdc++" in line}), flush=True)
subprocess.run(sys.argv[2:], check=True)
