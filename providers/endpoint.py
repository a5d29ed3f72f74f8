"""Lists the models that a study calls, as panel members, graders or reader."""

from dataclasses import dataclass

from ..schemas.journal import Role
from ..schemas.parts.panel import Grader, Price, Provider, Settings
from ..schemas.parts.variants import Variants
from ..schemas.study import Study


@dataclass(frozen=True)
class Endpoint:
    id: str
    role: Role
    model: str
    provider_id: str | None
    settings: Settings
    # It is true if any of its calls has a system prompt.
    has_system_prompt: bool
    price: Price | None
    base_model: str | None = None
    has_followups: bool = False

    @property
    def known_as(self) -> str:
        """Returns the name under which its price and traits are looked up."""
        if self.base_model is None or "/" in self.base_model:
            return self.base_model or self.model
        prefix, slash, _ = self.model.partition("/")
        return f"{prefix}/{self.base_model}" if slash else self.base_model

    @property
    def place(self) -> str:
        """Returns its place in the study file, for error messages."""
        if self.role in ("adjudicator", "reader"):
            return self.role
        return f"{'models' if self.role == 'panel' else 'graders'}[{self.id}]"

    def provider_in(self, study: Study, litellm_provider: str) -> tuple[str, Provider]:
        """Returns its provider and that provider's name, which defaults to its LiteLLM prefix."""
        name = self.provider_id or litellm_provider
        return name, study.providers.get(name, Provider())


def panel_endpoints(study: Study) -> list[Endpoint]:
    # A prompt with variants counts even if its first variant is empty.
    in_a_framing = any(
        f.system_prompt or isinstance(f.system_prompt, Variants) for f in study.framings
    )
    has_followups = any(part.followups for parts in (study.items, study.framings) for part in parts)
    return [
        Endpoint(
            model.id,
            "panel",
            model.model,
            model.provider,
            study.settings_of(model),
            study.system_prompt_of(model) is not None or in_a_framing,
            model.price,
            model.base_model,
            has_followups,
        )
        for model in study.models
        if not model.manual
    ]


def judge_endpoints(study: Study) -> list[Endpoint]:
    """Returns the models that assess the panel's replies: reader, graders and adjudicator."""
    seats: list[tuple[Role, Grader | None]] = [("reader", study.reader)]
    if study.graded_framings:
        seats += [("grader", grader) for grader in study.graders]
        seats.append(("adjudicator", study.adjudicator))
    return [
        Endpoint(
            who.id, role, who.model, who.provider, who.settings, False, who.price, who.base_model
        )
        for role, who in seats
        if who and who.model
    ]
