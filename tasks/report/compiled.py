"""Keeps compiled templates beside the package's own bytecode. Compiling a report takes a second."""

from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from ... import report_templates


class CompiledTemplates(FileSystemBytecodeCache):
    """`settings` must differ between any two environments that compile a template differently."""

    def __init__(self, settings: str) -> None:
        # It is code, so it has no place in a home, which may come from someone else.
        folder = Path(cache_from_source(report_templates.__file__)).parent
        super().__init__(str(folder), "template-%s.pyc")
        self._settings = f"{jinja2.__version__} {settings}"

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._settings + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # a damaged file can raise anything, and is then written again
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # an installation that may only be read
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
