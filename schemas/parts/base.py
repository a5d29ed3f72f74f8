"""Defines the base class and the string types that all parts of a study share."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

LONGEST_ID = 200
_FOLDER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def check_id(value: str) -> str:
    if not value.strip():
        raise ValueError("is empty")
    if len(value) > LONGEST_ID or _CONTROL.search(value):
        raise ValueError(f"an id is one line of at most {LONGEST_ID} characters")
    return value


def check_folder_name(value: str) -> str:
    if not _FOLDER_NAME.fullmatch(value):
        raise ValueError(
            f"{value!r} names a folder, so it takes at most 100 letters, digits and . _ + -, "
            "and starts with a letter or a digit"
        )
    return value


def check_text(value: str) -> str:
    if not value.strip():
        raise ValueError("is empty")
    return value


# An Id is never part of a path; a FolderName may be.
Id = Annotated[str, AfterValidator(check_id)]
FolderName = Annotated[str, AfterValidator(check_folder_name)]
Text = Annotated[str, AfterValidator(check_text)]


class Labelled(Part):
    id: Id
    label: str | None = None

    @property
    def name(self) -> str:
        return self.label or self.id


def as_texts(given: object) -> object:
    """Converts one value to a list of one, and numbers to text."""
    values = given if isinstance(given, list | tuple) else [given]
    return [str(value) if type(value) in (int, float) else value for value in values]
