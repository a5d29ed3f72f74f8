"""Why many of a model's samples are unusable, and what would help."""

from pydantic import BaseModel


class Cause(BaseModel):
    status: str
    reason: str | None
    # The reason in words, to follow a count: "had no JSON object".
    meaning: str
    samples: int


class Example(BaseModel):
    item_id: str
    framing_id: str
    session: int
    reason: str | None
    # On one line, shortened, and with no control characters.
    text: str


class Unread(BaseModel):
    """One model's part. The most frequent cause comes first."""

    model_id: str
    samples: int
    unusable: int
    causes: list[Cause]
    examples: list[Example]
    # Sentences, with keys and commands in backticks. They name no path.
    remedies: list[str]

    @property
    def why(self) -> str:
        return ", ".join(f"{cause.samples:,} {cause.meaning}" for cause in self.causes)
