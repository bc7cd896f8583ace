"""Bundles the viewer and writes the page around its title and data as C arrays.

embed_page.py ESBUILD PAGE.html MAIN.ts STYLE.css OUTPUT.h DEPFILE
"""

import base64
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

# The oldest that the page works in. res/browser_check.ts names them to the reader.
BROWSERS = "chrome111,firefox119,safari17.2"
SCRIPT_TARGET = f"es2022,{BROWSERS}"


def bundle(esbuild: str, entry: str, target: str, *options: str) -> str:
    command = [esbuild, entry, *options, "--bundle", "--minify", f"--target={target}", "--log-level=warning"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode().strip()


def worker_constants(esbuild: str, folder: Path) -> list[str]:
    """The script holds each NAME_worker.ts as the string NAME_WORKER, so the policy's hash covers it."""
    return [
        f"--define:{entry.stem.upper()}={json.dumps(bundle(esbuild, str(entry), SCRIPT_TARGET))}"
        for entry in sorted(folder.glob("*_worker.ts"))
    ]


def policy_hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def c_array(name: str, text: str) -> str:
    return f"static const unsigned char {name}[] = {{{','.join(map(str, text.encode()))}}};\n"


def main(esbuild: str, page: str, script_entry: str, style_entry: str, output: str, depfile: str) -> None:
    workers = worker_constants(esbuild, Path(script_entry).with_name("workers"))
    fills = {
        "check": bundle(esbuild, str(Path(script_entry).with_name("browser_check.ts")), "es5"),
        "script": bundle(esbuild, script_entry, SCRIPT_TARGET, *workers),
        "style": bundle(esbuild, style_entry, BROWSERS),
    }
    fills.update({f"{name}-hash": policy_hash(source) for name, source in fills.items()})
    pieces = re.split(r"\{\{(?:title|report|parts)}}", Path(page).read_text(encoding="utf-8"))
    filled = [re.sub(r"\{\{([a-z-]+)}}", lambda slot: fills[slot[1]], piece) for piece in pieces]
    names = ["PAGE_BEFORE_TITLE", "PAGE_BEFORE_REPORT", "PAGE_BEFORE_PARTS", "PAGE_END"]
    Path(output).write_text("".join(map(c_array, names, filled)))
    sources = sorted(str(path).replace(" ", "\\ ") for path in Path(page).parent.rglob("*") if path.is_file())
    Path(depfile).write_text(f"{output}: {' '.join(sources)}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
