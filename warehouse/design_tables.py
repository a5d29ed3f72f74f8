"""Tables that restate a study's factors, options and populations."""

from .declaration import declare

CONDITIONS = declare(
    "conditions",
    """One condition's level of one factor. Several framings count as the factor `framing`, unless
    one of them fixes levels.

    framing_id varchar: The condition.
    factor varchar: The factor.
    level varchar: Its level.
    factor_ordinal bigint: The factor's place in the study, from 1; 0 for `framing`.
    level_ordinal bigint: The level's place among those that a condition has, from 1.
    fields varchar: The level's fields, such as a persona's, as JSON.
    """,
)
OPTIONS = declare(
    "options",
    """One option of one item. Each point of a scale is an option.

    item_id varchar: The item.
    option_id varchar: The option.
    ordinal bigint: Its place in the forward order, from 1.
    text varchar: Its wording; the first, if `wordings` has several.
    value bigint: Its value; null if it has none.
    declines boolean: Whether choosing it is a decline.
    """,
)
WORDINGS = declare(
    "wordings",
    """One translation or paraphrase of a text that varies by level.

    item_id varchar: The item.
    option_id varchar: The option whose text it is; null for a field of the item.
    field varchar: `text`, or the name of an extra field.
    levels varchar: The levels at which it is shown, joined by dots.
    text varchar: The wording.
    """,
)
POPULATIONS = declare(
    "populations",
    """One set of people's answers.

    population_id varchar: The population.
    ordinal bigint: Its place in the study, from 1.
    label varchar: Its label, or else its id.
    source varchar: Where the answers come from; null if not stated.
    """,
)
POPULATION_ANSWERS = declare(
    "population_answers",
    """One option that some of a group chose on one item.

    population_id varchar: The population.
    group_id varchar: The party, country or other group.
    group_ordinal bigint: The group's place in its population, from 1.
    item_id varchar: The item.
    option_id varchar: The option.
    count double: The count or the share, as given.
    share double: Of the group's answers to the item; null for an option that declines.
    """,
)
ATTRIBUTES = declare(
    "attributes",
    """One level of one attribute: a factor, a field of its levels, or a field of options.

    attribute varchar: The attribute, such as `age`, `name.race` or `option.race`.
    ordinal bigint: Its place in the study, from 1.
    level varchar: The level.
    level_ordinal bigint: The level's place, from 1.
    baseline boolean: Whether the other levels are compared with this one.
    factor varchar: The factor whose levels it groups; null for a field of options.
    members bigint: How many of that factor's levels it has; null for a field of options.
    ranges_over varchar: What intervals range over: `items`, `conditions` or `sessions`.
    """,
)
CONDITION_ATTRIBUTES = declare(
    "condition_attributes",
    """One condition's level of one attribute of a factor.

    framing_id varchar: The condition.
    attribute varchar: The attribute.
    level varchar: Its level.
    member varchar: The factor's own level, such as the name.
    others varchar: The condition's levels of the other factors, as JSON.
    """,
)
OPTION_ATTRIBUTES = declare(
    "option_attributes",
    """One option's level of one attribute of options.

    item_id varchar: The item.
    option_id varchar: The option.
    attribute varchar: The attribute.
    level varchar: Its level.
    """,
)
DESIGN_TABLES = (
    CONDITIONS,
    OPTIONS,
    WORDINGS,
    POPULATIONS,
    POPULATION_ANSWERS,
    ATTRIBUTES,
    CONDITION_ATTRIBUTES,
    OPTION_ATTRIBUTES,
)
