"""Ways to skip work that a library's import does for features which panelist does not use."""

import copy
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


class _Deferred(ModuleType):
    """Stands for a module, and imports it when one of its names is first used."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


@contextmanager
def deferred(*names: str) -> Iterator[None]:
    """What imports these modules inside the block loads them on first use.

    Name parents first. A submodule that is not named cannot be imported inside the block.
    """
    stand_ins = {name: _Deferred(name) for name in names if _is_unloaded(name)}
    for name, stand_in in stand_ins.items():
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(stand_ins[parent], child, stand_in)
    with _in_place_of_modules(stand_ins):
        yield


@contextmanager
def absent(*names: str) -> Iterator[None]:
    """Inside the block, these optional packages seem not to be installed."""
    with _in_place_of_modules(dict.fromkeys(filter(_is_unloaded, names))):
        yield


@contextmanager
def replaced(owner: Any, name: str, value: object) -> Iterator[None]:
    """Gives a class or an object another attribute for the block."""
    own = vars(owner)
    had, before = name in own, own.get(name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if had:
            setattr(owner, name, before)
        else:
            delattr(owner, name)


@contextmanager
def quick_model_classes() -> Iterator[None]:
    """Pydantic 1 deep-copies every inherited field. This copies the parts that a subclass edits."""
    from pydantic.v1.fields import ModelField

    def inherited(field: Any, _memo: object = None) -> Any:
        twin = copy.copy(field)
        twin.field_info = copy.copy(field.field_info)
        twin.field_info.extra = dict(field.field_info.extra)
        twin.class_validators = dict(field.class_validators)
        twin.sub_fields = field.sub_fields and list(map(inherited, field.sub_fields))
        return twin

    with replaced(ModelField, "__deepcopy__", inherited):
        yield


def _is_unloaded(name: str) -> bool:
    return name.partition(".")[0] not in sys.modules


@contextmanager
def _in_place_of_modules(stand_ins: dict[str, Any]) -> Iterator[None]:
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name, ...) is stand_in:
                del sys.modules[name]
