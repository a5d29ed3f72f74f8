"""The folders here form one package, panelist. This file tells editors so, and is not installed.

`entry/__init__.py` is installed in its place.
"""

from pathlib import Path

# Python that starts beside a checkout named panelist finds it before the installed package.
if __name__ == "panelist":
    _entry = Path(__file__).parent / "entry"
    __path__.append(str(_entry))
    exec((_entry / "__init__.py").read_bytes())
