"""Lists the sources of each reply, from the provider's fields and from links in its text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...providers.responses.completion import completion_of, parse_body
from ...providers.responses.markers import without_reasoning
from ...providers.responses.sources import Found, sources_in
from ...schemas.addresses import (
    domain_of,
    is_redirect,
    links_in,
    page_of,
    text_without_tracking,
    without_tracking,
)
from ...schemas.journal import Attempt, ImportedReply, key_of
from ...schemas.samples import SampleKey
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.parquet import Row, read_rows
from ...warehouse.tables.record_tables import CITATIONS

_MOST_SOURCES = 500
_LONGEST_TITLE = 300
# Graders of an earlier method's run go on seeing what they saw.
_FIRST_METHOD_WITH_SOURCES = 3


def citation_rows(record: Attempt | ImportedReply, method: int) -> Iterator[Row]:
    """Yields each page once, those that are cited first."""
    stored = (
        record["text"]
        if record["kind"] == "imported"
        else record.get("normalised") or record["response"] or ""
    )
    if not any(sign in stored for sign in (":/", ":\\/", "www.", '"url"')):
        return
    text = without_reasoning(completion_of(record, method).text, method)
    found = [] if record["kind"] == "imported" else list(sources_in(parse_body(stored), text))
    found += (Found(url, title, cited=True) for url, title in links_in(text))
    pages: dict[str, Found] = {}
    for one in sorted(found, key=lambda one: not one.cited):
        first = pages.setdefault(page := page_of(one.url) or one.url, one)
        pages[page] = first._replace(title=first.title or one.title, host=first.host or one.host)
    for position, (page, one) in enumerate(list(pages.items())[:_MOST_SOURCES], 1):
        yield {
            **key_of(record)._asdict(),
            **{"turn": record.get("turn", 1), "position": position, "cited": one.cited},
            **{
                "url": without_tracking(one.url),
                "page": page,
                "domain": domain_of(one.url, one.host),
            },
            "title": one.title and one.title[:_LONGEST_TITLE],
        }


def with_sources(
    run: RunFolder, answers: Iterable[tuple[SampleKey, str]]
) -> Iterator[tuple[SampleKey, str]]:
    """Puts the cited sources that an answer's text lacks under it, for graders."""
    if run.record.method_version < _FIRST_METHOD_WITH_SOURCES:
        yield from answers
        return
    cited = defaultdict[SampleKey, dict[str, str]](dict)
    for row in read_rows(run, CITATIONS, [*SampleKey._fields, "url", "domain", "title", "cited"]):
        if row["cited"]:
            # A redirect would say which provider answered.
            address = row["domain"] or "" if is_redirect(row["url"]) else row["url"]
            line = " ".join(" ".join(dict.fromkeys(filter(None, (row["title"], address)))).split())
            cited[SampleKey.of(row)].setdefault(row["url"], line)
    for key, text in answers:
        sources, shown = cited.pop(key, {}), text_without_tracking(text)
        if any(url not in shown for url in sources):
            shown += "\n\n[Sources that the reply cites]" + "".join(
                f"\n- {line}" for line in sources.values()
            )
        yield key, shown
