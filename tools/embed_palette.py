"""Writes the light theme of the viewer's palette as C arrays, for the SVG formats.

embed_palette.py PALETTE.json OUTPUT.h
"""

import json
import sys
from pathlib import Path


def c_array(item_type: str, name: str, items: list[str]) -> str:
    return f"static const {item_type} PALETTE_{name}[] = {{{', '.join(items)}}};\n"


def colours(name: str, values: list[str]) -> str:
    return c_array("unsigned", name, [value.replace("#", "0x") for value in values])


def main(source: str, output: str) -> None:
    palette = json.loads(Path(source).read_text(encoding="utf-8"))
    Path(output).write_text(
        c_array("char *const", "KIND_NAMES", [json.dumps(kind["name"]) for kind in palette["kinds"]])
        + colours("KINDS", [kind["light"] for kind in palette["kinds"]])
        + colours("HEAT", palette["heat"]["light"])
        + colours("MATCH", palette["match"]["light"])
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
