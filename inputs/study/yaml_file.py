"""Reads YAML as typed: a scalar stays text until the study's schema says what it is."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ...schemas import limits
from ...schemas.errors import InputError, Problem
from ...schemas.rules.mappings import KeyPath, dotted
from ..tables.text_file import check_file, open_text

# The file that a dict was written to. Its lines mean nothing to the user.
DICT_SUFFIX = ".dict"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map", "int", "float", "bool")}
_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]{0,30})")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][+-]?[0-9]+)?")
_HINTS = {
    "mapping values are not allowed": "Put quotes around a value that holds a colon and a space",
    "cannot start any token": "Indent with spaces, not tabs, and quote a value starting @ or %",
    "nesting depth": f"The limit is {limits.NESTING} levels of nesting",
    "tab character": "Indent with spaces, not tabs",
    "unknown escape": "Put single quotes around a value that holds a backslash",
    "did not find expected": "Check the indentation, quotes and brackets here and just above",
}


@dataclass
class Document:
    path: Path
    value: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def line_of(self, keys: KeyPath) -> int:
        """Returns the line of the key, or of the nearest one above it that the file has, or 0."""
        above = (keys[:length] for length in range(len(keys), 0, -1))
        return next((self.lines[at] for at in above if at in self.lines), 0)

    def problem(self, keys: KeyPath, cause: str) -> Problem:
        number = self.path.suffix != DICT_SUFFIX and self.line_of(keys)
        line = f"line {number}" if number else ""
        return Problem(str(self.path), ", ".join(filter(None, (line, dotted(keys)))), cause)


def read_yaml(path: Path) -> Document:
    check_file(path, limits.STUDY_FILE_BYTES)
    with open_text(path) as file:
        text = file.read()
    try:
        _check_shape(path, text)
        root = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        cause = " ".join(filter(None, (error.context, error.problem)))
        hint = next((f". {hint}" for sign, hint in _HINTS.items() if sign in cause), "")
        place = f"line {mark.line + 1}" if mark else ""
        if mark and "\u00a0" in "".join(text.splitlines()[max(0, mark.line - 1) : mark.line + 1]):
            hint = ". A no-break space stands here or on the line above: type a plain one"
        raise InputError.at(path, place, f"is not valid YAML: {cause}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError.at(path, f"line {line}", "holds a control character") from None
    document = Document(path)
    if root is not None:
        document.value = _Builder(document).build(root)
    return document


def _check_shape(path: Path, text: str) -> None:
    """Checks the limits on size and nesting before the composer, which recurses."""
    depth = aliases = 0
    for count, event in enumerate(yaml.parse(text, _LOADER)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        for found, most, what in (
            (depth, limits.NESTING, "levels of nesting"),
            (aliases, limits.ALIASES, "aliases"),
            (count // 2, limits.YAML_VALUES, "values"),
        ):
            if found > most:
                place = f"line {event.start_mark.line + 1}" if event.start_mark else ""
                raise InputError.at(path, place, f"is over the limit of {most:,} {what}")


class _Builder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._sizes: dict[int, tuple[int, int, int]] = {}

    def build(self, root: yaml.Node) -> Any:
        self._measure(root, 0)
        return self._value(root, ())

    def _measure(self, node: yaml.Node, depth: int) -> tuple[int, int, int]:
        """Counts values, characters and depth as if aliases were expanded."""
        if isinstance(node, yaml.ScalarNode):
            return 1, len(node.value), 0
        if depth <= limits.NESTING and id(node) not in self._sizes:
            is_map = isinstance(node, yaml.MappingNode)
            children = [part for pair in node.value for part in pair] if is_map else node.value
            sizes = [(1, 0, 0), *(self._measure(child, depth + 1) for child in children)]
            values, characters, heights = zip(*sizes, strict=True)
            self._sizes[id(node)] = sum(values), sum(characters), max(heights) + 1
        size = self._sizes.get(id(node), (0, 0, 1))
        for found, most, what in (
            (size[0], limits.YAML_VALUES, "values"),
            (size[1], limits.YAML_CHARACTERS, "characters"),
            (size[2] + depth, limits.NESTING, "levels of nesting"),
        ):
            if found > most:
                cause = f"is over the limit of {most:,} {what} once aliases are expanded"
                raise InputError.at(self._document.path, f"line {node.start_mark.line + 1}", cause)
        return size

    def _value(self, node: yaml.Node, keys: KeyPath) -> Any:
        self._document.lines.setdefault(keys, node.start_mark.line + 1)
        if node.tag not in _TAGS:
            self._refuse(node, keys, f"the tag {node.tag} is not read. Remove it, or add quotes")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(entry, (*keys, at)) for at, entry in enumerate(node.value)]
        if getattr(node, "style", None):
            return node.value
        if node.value in _NULLS:
            return None
        passed_on = ("settings", "extra") in pairwise(keys)
        return _as_json(node.value) if passed_on else node.value

    def _mapping(self, node: yaml.MappingNode, keys: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                self._refuse(key, keys, "put quotes around a value that starts with { or [")
            elif key.value == "<<":
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if isinstance(base, yaml.MappingNode):
                        merged = self._mapping(base, keys) | merged
                    else:
                        self._refuse(key, keys, "<< takes the alias of a mapping")
            elif key.value in own:
                first = self._document.lines[(*keys, key.value)]
                cause = f"is repeated (first on line {first}). Keep one of the two"
                self._refuse(key, (*keys, key.value), cause)
            else:
                self._document.lines[(*keys, key.value)] = key.start_mark.line + 1
                own[key.value] = self._value(value, (*keys, key.value))
        return merged | own

    def _refuse(self, node: yaml.Node, keys: KeyPath, cause: str) -> None:
        place = f"line {node.start_mark.line + 1}, {dotted(keys)}".removesuffix(", ")
        self._document.problems.append(Problem(str(self._document.path), place, cause))


def _as_json(text: str) -> Any:
    """Types a value of `settings.extra`, which has no schema, like YAML 1.2 without octal."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text
