"""Finds the pages that a response cites or retrieved, in each provider's own fields."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .json_paths import dig, string, token_count


class Found(NamedTuple):
    url: str
    title: str | None
    cited: bool
    # The site's name, where `url` is only a redirect.
    host: str | None = None


def sources_in(body: Any, text: str) -> Iterator[Found]:
    """Yields them in the response's order. A page may come more than once."""
    for read in (_chat, _responses, _anthropic, _gemini):
        yield from read(body, text)


def searches_in(body: Any) -> int:
    """Counts the searches that a provider bills for, one by one."""
    if stated := token_count(dig(body, "usage", "server_tool_use", "web_search_requests")):
        return stated
    if queries := _list(body, "candidates", 0, "groundingMetadata", "webSearchQueries"):
        # Before Gemini 3, a prompt is billed once, however many queries it makes.
        return (
            1
            if re.match(r"gemini-[12]\b", string(dig(body, "modelVersion")) or "")
            else len(queries)
        )
    calls = (one for one in _list(body, "output") if dig(one, "type") == "web_search_call")
    return sum(dig(one, "action", "type") in (None, "search") for one in calls)


def _list(value: Any, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def _pages(entries: list[Any], *, cited: bool) -> Iterator[Found]:
    for entry in entries:
        if url := string(entry) or string(dig(entry, "url")):
            yield Found(url, string(dig(entry, "title")), cited)


def _chat(body: Any, text: str) -> Iterator[Found]:
    for annotation in _list(body, "choices", 0, "message", "annotations"):
        page = dig(annotation, "url_citation")
        # OpenRouter annotates every result. Only a place in the text shows that one was cited.
        is_result = dig(body, "provider") or dig(page, "content") is not None
        yield from _pages([page], cited=not is_result or bool(dig(page, "end_index")))
    marked = {
        n
        for mark in re.findall(r"\[(\d{1,3}(?:, ?\d{1,3})*)\]", text)
        for n in map(int, mark.split(","))
    }
    # Perplexity numbers its list in the text. xAI's has all that the model met.
    for number, page in enumerate(_list(body, "citations") or _list(body, "search_results"), 1):
        yield from _pages([page], cited=number in marked and not dig(body, "output"))
    yield from _pages(_list(body, "search_results"), cited=False)


def _responses(body: Any, _text: str) -> Iterator[Found]:
    for entry in _list(body, "output"):
        retrieved = [
            *_list(entry, "action", "sources"),
            dig(entry, "action"),
            *_list(entry, "results"),
        ]
        yield from _pages(retrieved, cited=False)
        for part in _list(entry, "content"):
            yield from _pages(_list(part, "annotations"), cited=True)


def _anthropic(body: Any, _text: str) -> Iterator[Found]:
    for block in _list(body, "content"):
        if dig(block, "type") == "web_search_tool_result":
            yield from _pages(_list(block, "content"), cited=False)
        yield from _pages(_list(block, "citations"), cited=True)


def _gemini(body: Any, _text: str) -> Iterator[Found]:
    grounding = dig(body, "candidates", 0, "groundingMetadata")
    supports = _list(grounding, "groundingSupports")
    cited = [index for one in supports for index in _list(one, "groundingChunkIndices")]
    for index, chunk in enumerate(_list(grounding, "groundingChunks")):
        if url := string(dig(chunk, "web", "uri")):
            title = string(dig(chunk, "web", "title"))
            yield Found(url, title, index in cited, string(dig(chunk, "web", "domain")) or title)
