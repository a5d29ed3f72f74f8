"""Defines the result of `verify` for a bundle that passes."""

from pydantic import BaseModel, Field


class Checked(BaseModel):
    """What was checked. Wrong hashes or figures raise an error, so only `pages` can be false."""

    hashes: bool = True
    figures: bool = True
    pages: bool


class Verified(BaseModel):
    checked: Checked
    digest: str
    protocol_hash: str
    run_id: str | None
    # A tracker's runs. Its `protocol_hash` and `method_version` are the latest one's.
    runs: list[str] = Field(default=[], exclude_if=lambda runs: not runs)
    release: str
    method_version: int
    files: int
    # Pages whose hash is right, but which this release could not render again.
    unchecked: list[str] = []
    # The first page of those that `render` asked for.
    rendered: str | None = None
    warnings: list[str] = []
