"""What a new run may not ask for, although a stored run that has it still opens and resumes."""

from collections.abc import Iterator
from pathlib import Path

from ..schemas.errors import InputError, Problem
from ..schemas.panel import Settings
from ..schemas.study import Study
from .endpoint import judge_endpoints, panel_endpoints
from .secret_settings import secret_paths

_PUBLISHED = (
    "looks like a secret or a header, and settings are frozen, journalled and published. "
    'Send it with `headers` on the provider instead, such as headers: {x-token: "${MY_TOKEN}"}'
)
_WRAPPED = (
    "ollama/ puts '### User:' around each prompt, so the model would not be asked what the "
    "protocol says. Write ollama_chat/ instead"
)


def refuse_unsafe_calls(study: Study, source: Path | str) -> None:
    """Raises InputError for a study that must not be frozen or piloted. It needs no LiteLLM."""
    problems = [
        Problem(str(source), f"{owner}settings.extra.{path}", _PUBLISHED)
        for owner, settings in _settings_in(study)
        for path in secret_paths(settings.extra or {})
    ]
    problems += [
        Problem(str(source), endpoint.place, _WRAPPED)
        for endpoint in panel_endpoints(study) + judge_endpoints(study)
        if endpoint.model.startswith("ollama/")
    ]
    if problems:
        raise InputError(problems)


def _settings_in(study: Study) -> Iterator[tuple[str, Settings]]:
    yield "", study.settings
    yield from ((f"models[{model.id}].", model.settings) for model in study.models)
    yield from ((f"graders[{grader.id}].", grader.settings) for grader in study.graders)
    for place, who in (("adjudicator.", study.adjudicator), ("reader.", study.reader)):
        if who:
            yield place, who.settings
