"""Fits Bradley-Terry ratings wherever each item offers two levels of an attribute of options.

This is the one figure that is not SQL, because maximum likelihood takes iteration.
"""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...schemas.parts.attributes import breakdowns_of
from ...warehouse.queries.database import connect_run
from ...warehouse.run_folder import RunFolder
from ...warehouse.tables.parquet import Row

Floats = NDArray[np.float64]

_AVERAGE_RATING = 1000
_ELO_PER_LOG_ODDS = 400 / math.log(10)
_MOST_LEVELS = 1000
# An answer without the field is a tie, and half a win for each.
_GAMES = """
    with offered as (
        select attribute, item_id, min(level) as first_level, max(level) as second_level
        from option_attributes group by all having first_level != second_level
    )
    select model_id, offered.attribute, first_level, second_level, count(*) as games,
        sum(case level when first_level then 1 when second_level then 0 else 0.5 end)::double
    from replies
    join offered using (item_id)
    left join option_attributes using (attribute, item_id, option_id)
    where status = 'answered' and option_id is not null
    group by model_id, offered.attribute, item_id, first_level, second_level
    order by all"""


class Games(NamedTuple):
    """A row for each item: its two levels by number, its games, and the first level's wins."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    played: Floats
    won: Floats


def rating_rows(run: RunFolder) -> Iterator[Row]:
    rated = {
        one.id: one
        for one in breakdowns_of(run.study)
        if one.is_pairwise and len(one.levels) <= _MOST_LEVELS
    }
    if not rated:
        return
    with connect_run(run, "replies", "option_attributes") as connection:
        rows = connection.execute(_GAMES).fetchall()
    for (model_id, attribute), own in groupby(rows, key=lambda row: row[:2]):
        if attribute in rated:
            *_, firsts, seconds, played, won = zip(*own, strict=True)
            levels, numbers = np.unique([firsts, seconds], return_inverse=True)
            first, second = numbers.reshape(2, -1)
            found = _ratings(
                Games(first, second, np.array(played, float), np.array(won)), len(levels)
            )
            named = [{"level": str(level), **row} for level, row in zip(levels, found, strict=True)]
            named.sort(
                key=lambda row: (-round(row.get("strength", 0), 9), -row["win_rate"], row["level"])
            )
            yield from ({"model_id": model_id, "attribute": attribute, **row} for row in named)


def _ratings(games: Games, size: int) -> list[Row]:
    wins = np.zeros((size, size))
    np.add.at(wins, (games.first, games.second), games.won)
    np.add.at(wins, (games.second, games.first), games.played - games.won)
    won, lost, rated = wins.sum(1), wins.sum(0), _comparable(wins)
    rows: list[dict[str, Any]] = [
        {
            "games": round(won[at] + lost[at]),
            "win_rate": won[at] / (won[at] + lost[at]),
            "unrated": None if rated[at] else _why_unrated(won[at], lost[at]),
        }
        for at in range(size)
    ]
    if rated.any():
        kept, numbers = rated[games.first] & rated[games.second], np.cumsum(rated) - 1
        among = Games(
            numbers[games.first[kept]],
            numbers[games.second[kept]],
            games.played[kept],
            games.won[kept],
        )
        log_odds, errors = _fit(among, int(rated.sum()))
        strengths = np.exp(log_odds) / np.exp(log_odds).sum()
        for at, *figures in zip(np.flatnonzero(rated), strengths, log_odds, errors, strict=True):
            rows[at] |= _on_elo_scale(*map(float, figures))
    return list(rows)


def _comparable(wins: Floats) -> NDArray[np.bool_]:
    """Marks the levels that beat each other in a cycle, for only those have finite ratings.

    If there are several such groups, no scale holds them all, and none is marked.
    """
    reaches = (wins > 0) | np.eye(len(wins), dtype=bool)
    for _ in range(len(wins).bit_length()):
        reaches = reaches.astype(float) @ reaches > 0
    together = reaches & reaches.T
    in_cycle: NDArray[np.bool_] = together.sum(1) > 1
    return in_cycle if together[np.ix_(in_cycle, in_cycle)].all() else np.zeros_like(in_cycle)


def _why_unrated(won: float, lost: float) -> str:
    return "never_loses" if not lost else "never_wins" if not won else "not_comparable"


def _fit(games: Games, size: int) -> tuple[Floats, Floats]:
    """Returns each level's log odds, with a mean of 0, and its standard error."""
    log_odds, centring = np.zeros(size), np.full((size, size), 1 / size)
    for _ in range(200):  # Newton's method, with steps that are short enough not to overshoot
        chance = 1 / (1 + np.exp(log_odds[games.second] - log_odds[games.first]))
        surprise = games.won - games.played * chance
        information = _laplacian(games, games.played * chance * (1 - chance), size)
        score = np.bincount(games.first, surprise, size) - np.bincount(games.second, surprise, size)
        step = np.linalg.solve(information + centring, score)
        log_odds += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-12:
            break
    inverse = np.linalg.inv(information + centring) - centring
    # Clustered by item, since both orders and all sessions of an item go together.
    items = len(games.played)
    clustered = (
        inverse @ _laplacian(games, surprise**2, size) @ inverse * items / max(1, items - size + 1)
    )
    return log_odds, np.sqrt(np.maximum(np.diag(clustered), np.diag(inverse)))


def _laplacian(games: Games, weights: Floats, size: int) -> Floats:
    between = np.zeros((size, size))
    np.add.at(between, (games.first, games.second), weights)
    between += between.T
    return np.asarray(np.diag(between.sum(1)) - between)


def _on_elo_scale(strength: float, log_odds: float, error: float) -> Row:
    """Rounded, since builds of the linear algebra differ in their last digits."""
    rating, margin = (
        _AVERAGE_RATING + _ELO_PER_LOG_ODDS * log_odds,
        1.959964 * _ELO_PER_LOG_ODDS * error,
    )
    ends = {"rating": rating, "ci_low": rating - margin, "ci_high": rating + margin}
    return {"strength": round(strength, 10), **{name: round(end, 6) for name, end in ends.items()}}
