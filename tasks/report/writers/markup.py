"""Builds HTML and SVG elements. Whatever is not already markup is escaped."""

from markupsafe import Markup, escape


def element(name: str, /, *children: object, **attributes: object) -> Markup:
    """Leaves out empty children and attributes. `class_` is `class`, and `data_at` is `data-at`."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_plain(value))}"'
        for key, value in attributes.items()
        if value not in (None, "")
    )
    return Markup(f"<{name}{listed}>{joined(*children)}</{name}>")


def joined(*children: object) -> Markup:
    return Markup("".join(escape(child) for child in children if child))


def _plain(value: object) -> object:
    return f"{round(value, 1) + 0:g}" if isinstance(value, float) else value
