"""Validates the language of a study's pages, and marks messages for later translation."""

import re

SOURCE_LANGUAGE = "en"
# Those with a catalogue in report_templates/locales/.
SHIPPED_LANGUAGES = ("ar", "de")
PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The only markup that a message may have.
MESSAGE_TAG = re.compile(r"</?(?:em|strong|code|i)>")


def N_(message: str) -> str:
    """Marks a message for the catalogue, and leaves it in English."""
    return message


def check_language(tag: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        if "." in tag or "@" in tag:
            raise ValueError(tag)
        return str(Locale.parse(tag.strip().replace("-", "_"))).replace("_", "-")
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"{tag!r} is not a language's code, such as de, ar or pt-BR") from None


def base_language(tag: str) -> str:
    return tag.partition("-")[0]
