"""Describes the study file as a JSON Schema, with which editors complete and check it.

The models describe a stored study. A file may also use short forms, and leave more out.
"""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from ...schemas.parts.fields import StudyFields
from .conjoint import Conjoint
from .items_file import ItemSource
from .population_file import PopulationSource

_FILE_NAME = "panelist.schema.json"
# An editor types `version: 1` as a number, while panelist reads every scalar as text.
_TEXT = {"type": ["string", "number", "boolean"]}
_HELP = {
    "id": "The study's name in the home. Default: the file's name.",
    "version": "A version keeps its protocol for good, so a change needs a new one. Default: 1.",
    "kind": "A survey counts answers, and a benchmark scores them. Default: from the items.",
    "title": "The heading of the report.",
    "note": "A remark that is published with the protocol.",
    "authors": "Who made the study, for the site and the citation.",
    "contact": "How to reach the authors.",
    "url": "Where the study is published.",
    "simulated": "Marks the replies as simulated, wherever they show.",
    "sessions": "How many times each question is asked, each in a fresh conversation.",
    "system_prompt": "The system prompt of every model that has none of its own.",
    "window": "When calls may start: a length such as 48h, or opens and closes.",
    "parsing": "Whether slips in a reply's JSON are repaired.",
    "refusals": "More phrases by which a reply declines.",
    "scale": "The lowest and highest rating, for items without options.",
    "options": "The answers to choose from, for items without their own.",
    "ordered": "Whether the options form a scale, from low to high.",
    "factors": "What varies between prompts, such as a language or a name, with its levels.",
    "attributes": "Fields of levels or options whose effects are estimated, such as name.race.",
    "settings": "Temperature and other settings, for every model.",
    "providers": "Addresses, keys and limits of the servers that are called.",
    "models": "The panel. A model may be its LiteLLM name alone.",
    "axes": "The dimensions on which a survey places the models.",
    "areas": "Groups of questions.",
    "items": "The questions: a file, a list, or a conjoint.",
    "framings": "The prompts in which each item is asked, and how their replies are read.",
    "populations": "People's answers, to compare the models with.",
    "answer_key": "How replies are matched with each item's answer.",
    "rubric": "The criteria and levels on which answers are graded.",
    "graders": "One or two models or people who grade the answers.",
    "adjudicator": "The model or person who rules where two graders differ.",
    "judge_prompts": "Your own prompts for the graders and the adjudicator.",
    "reader": "A model that reads the replies which the rules cannot.",
    "reader_prompt": "Your own prompt for the reader.",
    "checks": "Your own Great Expectations suites, each on a view.",
    "report": "The report's language, introduction, compass and landmarks.",
    "redact": "Patterns to remove from a published bundle, and text to keep.",
}


def study_schema() -> str:
    shapes = (StudyFields, ItemSource, Conjoint, PopulationSource)
    _, schema = models_json_schema(
        [(shape, "validation") for shape in shapes], schema_generator=_ForEditors
    )
    parts = schema["$defs"]
    _allow_short_forms(parts)
    study = parts.pop("StudyFields") | {"required": ["models", "items"]}
    for key, described in study["properties"].items():
        # A heading with nothing under it counts as absent.
        study["properties"][key] = _either(described, {"type": "null"})
        study["properties"][key]["description"] = _HELP[key]
    head = {"$schema": _ForEditors.schema_dialect, "title": "A panelist study"}
    return json.dumps(study | head | {"$defs": parts}, indent=1) + "\n"


def linked_schema(folder: Path) -> str:
    """Writes the schema into a study's folder, and returns the comment that links it."""
    (folder / _FILE_NAME).write_text(study_schema(), encoding="utf-8")
    return f"# yaml-language-server: $schema={_FILE_NAME}\n"


class _ForEditors(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return dict(_TEXT)

    def function_wrap_schema(
        self, schema: core_schema.WrapValidatorFunctionSchema
    ) -> JsonSchemaValue:
        """Describes a wording, which may have a variant for each level of a factor."""
        return _either(super().function_wrap_schema(schema), {"type": "object"})

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """Leaves out the class's name and docstring, which are written for programmers."""
        described = super().model_schema(schema)
        return {key: described[key] for key in described if key not in ("title", "description")}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _allow_short_forms(parts: dict[str, Any]) -> None:
    def also(part: str, key: str, *forms: JsonSchemaValue) -> None:
        parts[part]["properties"][key] = _either(parts[part]["properties"][key], *forms)

    conjoint = {
        "type": "object",
        "properties": {"conjoint": _ref("Conjoint")},
        "required": ["conjoint"],
    }
    also("StudyFields", "items", _TEXT, _ref("ItemSource"), conjoint)
    also("StudyFields", "authors", _TEXT)
    also("Item", "answer", _TEXT, {"type": "object"})
    also("Item", "direction", {"type": "string"})
    also("Item", "review_status", {"type": "string"})
    also("Settings", "reasoning", {"const": False})  # as YAML 1.1 reads `off`
    also("UserCheck", "suite", _TEXT)
    for key in ("code", "says", "field", "finish_reason"):
        also("FaultRule", key, _TEXT)
    factors = parts["StudyFields"]["properties"]["factors"]
    factors["additionalProperties"] = _either(factors["additionalProperties"], _ref("FieldSource"))
    parts["Level"] = _either(_TEXT, {"type": "object", "required": ["id"]})
    parts["Population"] = _either(parts["Population"], _ref("PopulationSource"))
    for part in ("Model", "Item", "Option"):
        parts[part]["required"] = [] if part == "Model" else ["text"]
    for part in ("Model", "Item", "Option", "Attribute", "Window"):
        parts[part] = _either(parts[part], _TEXT)
    # An option may also be a text for each level of a factor.
    keys = [key for key in parts["Option"]["anyOf"][0]["properties"] if key != "id"]
    parts["Option"]["anyOf"].append({"type": "object", "propertyNames": {"not": {"enum": keys}}})


def _either(*forms: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": [one for form in forms for one in form.get("anyOf", [form])]}


def _ref(part: str) -> JsonSchemaValue:
    return {"$ref": f"#/$defs/{part}"}
