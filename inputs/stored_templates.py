"""The limits on templates, for a study that did not come through `load_study`."""

from collections.abc import Iterator

from ..schemas.instrument import Scale
from ..schemas.study import Study
from ..schemas.variants import every_variant
from .template_rules import TemplateFaultError, names_used, templates_of


def unbounded_templates(study: Study) -> Iterator[tuple[str, str]]:
    """The place and cause of each panel template that is not safe to render. It renders none."""
    scales = [study.scale, *filter(None, map(study.design.scale_of, study.items))]
    widest = Scale(min=min(s.min for s in scales), max=max(s.max for s in scales))
    for framing in study.framings:
        for template in templates_of(framing):
            try:
                for _, text in every_variant(template):
                    names_used(text, widest, ["options"])
            except TemplateFaultError as fault:
                yield f"framings[{framing.id}]", str(fault)
