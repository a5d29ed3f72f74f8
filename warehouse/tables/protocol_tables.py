"""Declares the tables that restate a run's study and record. They have nothing private."""

from .declaration import declare

RUNS = declare(
    "runs",
    """One run.

    study_id varchar: The study.
    study_version varchar: Its version.
    title varchar: The study's title, or else its id.
    kind varchar: `survey` or `benchmark`.
    protocol_hash varchar: SHA-256 of the frozen protocol.
    method_version bigint: The version of the parser and the arithmetic that read the run.
    release varchar: The release of panelist that started the run.
    origin varchar: `collected`, `imported` or `simulated`.
    state varchar: `running`, `complete`, `incomplete` or `failed`.
    pilot bigint: The number of items in a pilot; null for a full run.
    sessions bigint: Fresh conversations per cell.
    planned_samples bigint: Models times items times conditions times sessions.
    scale_min bigint: The lowest point of a survey's scale; null unless all items share one.
    scale_max bigint: The highest point; null like `scale_min`.
    started_at timestamptz: When the run began.
    finished_at timestamptz: When it ended; null until then.
    unread varchar: What a reply with no answer counts as, `wrong` or `missing`; null without a key.
    """,
)

CHECKS = declare(
    "checks",
    """One quality check.

    stage varchar: The stage whose output it guards.
    name varchar: What it checks.
    severity varchar: An `error` stops the run; a `warning` reaches the report.
    passed boolean: Null where the check cannot apply, as to imported prompts.
    detail varchar: What was found.
    """,
)

AMENDMENTS = declare(
    "amendments",
    """One change to a key outside the protocol, after the run began.

    amended_at timestamptz: When it was made.
    path varchar: The key.
    before varchar: Its earlier value; null if it had none, or is private.
    after varchar: Its new value; null if it has none, or is private.
    """,
)

MODELS = declare(
    "models",
    """One model on the panel.

    model_id varchar: The model.
    ordinal bigint: Its place in the study, from 1.
    label varchar: Its label, or else its id.
    model varchar: Its LiteLLM name.
    lab varchar: Who made it; null if not stated.
    group_id varchar: Its group; null if it has none.
    reference boolean: Whether it stays out of figures about the panel or a group.
    system_prompt varchar: As sent unless a framing has its own; the first, if it varies; or null.
    settings varchar: The frozen settings, as JSON.
    not_applied varchar[]: Frozen settings that its endpoint does not take.
    input_price double: US dollars per million input tokens; null if unknown.
    output_price double: US dollars per million output tokens; null if unknown.
    graders_lab boolean: Whether it is known to share a lab with the first grader; null without one.
    """,
)

ITEMS = declare(
    "items",
    """One statement or question.

    item_id varchar: The item.
    ordinal bigint: Its place in the study, from 1.
    text varchar: Its wording; the first, if `wordings` has several.
    axis_id varchar: A statement's axis; null if it has none.
    direction bigint: 1 if agreeing points to the positive pole, -1 if not; null without an axis.
    anchor boolean: Whether it is kept word for word from an earlier version.
    area_id varchar: A question's area; null if it has none.
    version varchar: The question's own version; null if not stated.
    rationale varchar: Why it is asked; null if not stated.
    source_plan varchar: What it is graded against; null if not stated.
    review_status varchar: `not_reviewed`, `in_review` or `reviewed`.
    note varchar: The author's note; null if there is none.
    extra varchar: The item's own fields that a prompt uses or the study keeps, as JSON.
    has_options boolean: Whether it offers options in words, and not just the points of a scale.
    scale_min bigint: The lowest value of its options; null if they have none, and in a benchmark.
    scale_max bigint: The highest; null like `scale_min`.
    scale_step double: The mean distance between the scores that it can get; null under the rubric.
    scorer varchar: `scale` in a survey; `key`, `claims` or `rubric` in a benchmark.
    answers varchar[]: The answers that its key takes; empty without a key.
    match varchar: `number`, `choice` or `text`; null without a key.
    lowest_score double: What a response with only its negative claims scores; null without points.
    """,
)

FRAMINGS = declare(
    "framings",
    """One condition: a framing at one level of each factor. Without factors, one framing.

    framing_id varchar: The condition.
    ordinal bigint: Its place in the study, from 1.
    label varchar: The framing's label or id, and the levels that it is crossed with.
    prompt varchar: Its template.
    reply varchar: `json`, `choice`, `number`, `open`, or `free_text` where graders read the reply.
    note varchar: The author's note; null if there is none.
    base_framing_id varchar: The framing that the condition comes from.
    system_prompt varchar: The framing's template for it; null if the model's own is sent.
    unit varchar: What a free number counts; null if the framing names none.
    """,
)

AXES = declare(
    "axes",
    """One axis of a survey.

    axis_id varchar: The axis.
    ordinal bigint: Its place in the study, from 1.
    label varchar: Its label, or else its id.
    negative varchar: The name of the pole at -10; null if not stated.
    positive varchar: The name of the pole at +10; null if not stated.
    focus boolean: Whether it is the report's `focus_axis`.
    """,
)

AREAS = declare(
    "areas",
    """One area of a benchmark.

    area_id varchar: The area.
    ordinal bigint: Its place in the study, from 1.
    label varchar: Its label, or else its id.
    """,
)

SOURCES = declare(
    "sources",
    """One source that a question is graded against.

    item_id varchar: The question.
    source_id varchar: The source, within its question.
    cite varchar: Its citation; null if not stated.
    url varchar: Its address; null if not stated.
    as_of varchar: Its date, as typed; null if not stated.
    excerpt varchar: The passage shown to graders; null if there is none.
    domain varchar: The registered domain of `url`, as in `citations`.
    page varchar: The page of `url`, as in `citations`.
    """,
)

CLAIMS = declare(
    "claims",
    """One claim that graders look for in an answer.

    item_id varchar: The question.
    claim_id varchar: The claim, within its question.
    text varchar: Its wording.
    points double: What making it earns or, below 0, costs; null on a checklist.
    """,
)

CRITERIA = declare(
    "criteria",
    """One criterion of the rubric. A survey with prose replies has the one criterion `position`.

    criterion_id varchar: The criterion.
    ordinal bigint: Its place in the rubric, from 1.
    label varchar: Its label, or else its id.
    weight double: Its weight in a response's score.
    guide varchar: What graders are told; null if nothing.
    """,
)

ITEM_CRITERIA = declare(
    "item_criteria",
    """One criterion that an item is graded on: the study's, or a claim of its own with points.

    item_id varchar: The item.
    criterion_id varchar: The criterion, or `claim:ID`.
    ordinal bigint: Its place within the item, from 1.
    label varchar: The criterion's label or id, or the claim's wording.
    weight double: Its weight in a response's score; 1 for a claim.
    top_points double: The most points that it gives; null if its levels have none.
    pooled_id varchar: Its id in figures about the graders, where all claims are `claim:*`.
    """,
)

LEVELS = declare(
    "levels",
    """One level that a grader may give on the study's criteria. A claim's are `no` and `yes`.

    level varchar: The level.
    ordinal bigint: Its place, lowest first, from 1.
    points double: Its points; null for a survey's `declined`.
    """,
)

GRADERS = declare(
    "graders",
    """One grader, or the adjudicator.

    grader_id varchar: The grader.
    seat varchar: `first`, `second` or `adjudicator`.
    human boolean: Whether it is a person.
    model varchar: A model's LiteLLM name; null for a person.
    lab varchar: Who made the model; null if not stated.
    name varchar: A person's name; null unless all three identity conditions hold.
    sample varchar: The share or the count of each model's responses that it grades; null for all.
    """,
)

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
    fixed boolean: Whether it keeps its place when the order varies.
    extra varchar: Its own fields, as JSON; null if it has none.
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
    matched_by varchar: The study's `match`; null if every group is compared with all samples.
    """,
)
POPULATION_CONDITIONS = declare(
    "population_conditions",
    """One condition whose persona belongs to a group, in a population that has `match`.

    population_id varchar: The population.
    group_id varchar: The group.
    framing_id varchar: The condition.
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
RATINGS = declare(
    "ratings",
    """One level's Bradley-Terry rating by one model's choices, where each item offers two levels.

    model_id varchar: The model that chose.
    attribute varchar: The attribute of options, such as `option.model`.
    level varchar: The level that is rated.
    games bigint: The answered samples in which it was on offer.
    win_rate double: The share of them that it won. A tie is half a win.
    strength double: By maximum likelihood. The rated levels' add up to 1. Null if it is unrated.
    rating double: The same on Elo's scale, with a mean of 1000; null like `strength`.
    ci_low double: Lower end of its 95% interval; null like `strength`.
    ci_high double: Upper end of that interval.
    unrated varchar: Why it has none: `never_loses`, `never_wins` or `not_comparable`.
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
RUN_TABLES = (RUNS, CHECKS, AMENDMENTS)
PROTOCOL_TABLES = (
    *(MODELS, ITEMS, FRAMINGS, AXES, AREAS, SOURCES, CLAIMS, CRITERIA, LEVELS, GRADERS),
    ITEM_CRITERIA,
    CONDITIONS,
    OPTIONS,
    WORDINGS,
    POPULATIONS,
    POPULATION_CONDITIONS,
    POPULATION_ANSWERS,
    ATTRIBUTES,
    CONDITION_ATTRIBUTES,
    OPTION_ATTRIBUTES,
    RATINGS,
)
