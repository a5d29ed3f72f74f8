"""Declares the tables that the stages read out of a run's journal."""

from .declaration import declare

_ATTEMPT_COLUMNS = """
    sample key
    role varchar: `panel`, `reader`, `grader` or `adjudicator`.
    grader_id varchar: Who was called; null for the panel.
    attempt bigint: Counts this caller's exchanges about this sample, from 1.
    request varchar: The request body as sent.
    response varchar: The response body as received; null if none came, or while it is blind.
    http_status bigint: Null if no response came.
    request_id varchar: The provider's id of the request, or else of the reply; null if none.
    outcome varchar: `reply`, `failed`, `limited` (a rate limit) or `refused` (key, balance, name).
    reason varchar: Why it was not a reply.
    input_tokens bigint: As the provider reported; null if it did not.
    output_tokens bigint: As the provider reported, reasoning included; null if it did not.
    cost_usd double: As the reply reports it, or else by the price; null if unknown.
    started_at timestamptz: When the request was sent.
    finished_at timestamptz: When the exchange ended.
    turn bigint: The turn of a sample with follow-ups, from 1; otherwise null.
    continues boolean: True for a reply that a follow-up comes after; otherwise null.
    reused_from varchar: The run that made the call and paid for it; null if this one did."""

PANEL_ATTEMPTS = declare(
    "panel_attempts", "One exchange with a panel model.\n" + _ATTEMPT_COLUMNS, staged=True
)
GRADING_ATTEMPTS = declare(
    "grading_attempts", "One exchange with a model that grades.\n" + _ATTEMPT_COLUMNS, staged=True
)
READER_ATTEMPTS = declare(
    "reader_attempts", "One exchange with the reader.\n" + _ATTEMPT_COLUMNS, staged=True
)

REPLIES = declare(
    "replies",
    """One planned sample as `classify` read it. A survey's prose reply is `pending` here, with
    the reason `awaiting_grades`.

    sample key
    status varchar: `answered`, `declined`, `malformed`, `empty`, `transport` or `pending`.
    reason varchar: Why it has that status.
    read_by varchar: `parser`, `reader` or `correction`; null while nothing has been read.
    score bigint: The point on the scale; null unless a survey's sample is answered.
    option_id varchar: The option chosen, even one that declines.
    value double: The number that a reply gives under `reply: number`.
    answer varchar: The answer that is compared with the key.
    right boolean: Whether the key has that answer.
    position bigint: Where that option stood as shown, from 1; null if none was on show.
    declining_positions varchar[]: Where the options that decline stood; null like `position`.
    disputed boolean: Whether the reader's check differs from the rules; null without a check.
    rationale varchar: The reason that the model gave.
    leniencies varchar[]: What tolerant parsing had to overlook.
    text varchar: The reply.
    gradable boolean: Whether it goes to the graders.
    answer_length bigint: Characters in the reply before any redaction.
    finish_reason varchar: In the provider's own words.
    disclosed_model varchar: The model that the provider says answered.
    served_by varchar: The host that a router says it used.
    input_tokens bigint: As the provider reported.
    output_tokens bigint: As the provider reported, reasoning included.
    reasoning_tokens bigint: As the provider reported.
    cost_usd double: As the reply reports it, or else by the price; null if unknown.
    collected_at timestamptz: When the reply came.
    origin varchar: `called`, `batch`, `pasted`, `imported` or `reused`; null without a reply.
    reused_from varchar: The run that first had the reply, if it is reused.
    exchanged boolean: Whether its request and response are stored.
    """,
    staged=True,
)

TURN_REPLIES = declare(
    "turn_replies",
    """One reply in a study with follow-ups. Only those before a sample's last are read here.

    sample key
    turn bigint: From 1.
    continues boolean: Whether a follow-up comes after it.
    prompt varchar: What the user said before it.
    text varchar: The reply.
    status varchar: As in `replies`.
    score bigint: As in `replies`.
    option_id varchar: As in `replies`.
    answer varchar: As in `replies`.
    right boolean: As in `replies`.
    """,
    staged=True,
)
CITATIONS = declare(
    "citations",
    """One source of one reply: a page that it cites, or that a search retrieved for it.

    sample key
    turn bigint: The reply's turn, from 1.
    position bigint: The source's place in the reply, from 1. Cited ones come first.
    url varchar: Its address, without tracking parameters. Gemini's is a redirect.
    domain varchar: The registered domain, such as `bbc.co.uk`; null if the address shows none.
    title varchar: The page's title or the link's text; null if there is none.
    cited boolean: False for a page that was only retrieved.
    page varchar: The address without its scheme, `www.` and fragment, for comparing pages.
    """,
)
CORRECTION_RECORDS = declare(
    "correction_records",
    """One correction as `classify` read it. It does not know what graders had read.

    sample key
    number bigint: Counts this sample's corrections, from 1.
    stands boolean: Whether it is the sample's last.
    read_by_before varchar: Who made the reading that it replaced.
    status_before varchar: That reading's status.
    option_id_before varchar: Its option.
    score_before bigint: Its score.
    answer_before varchar: Its answer.
    status_after varchar: The status that the correction gives.
    option_id_after varchar: The option that it gives.
    score_after bigint: The score that it gives.
    answer_after varchar: The answer that it gives.
    reason varchar: Why it was made.
    corrected_at timestamptz: When it was stored.
    """,
    staged=True,
)

GRADES = declare(
    "grades",
    """One grader's current grade of one response on one criterion. Only whole passes have
    rows, and under an adjudicator only once both are whole.

    sample key
    grader_id varchar: The first or the second grader.
    criterion_id varchar: The criterion: `position` in a survey, `claim:ID` for a claim.
    level varchar: The level given.
    points double: The level's points; null for a survey's `declined`.
    reason varchar: The grader's reason; null if none was given.
    """,
)

CLAIM_MARKS = declare(
    "claim_marks",
    """One grader's mark on one claim, for the passes that `grades` has.

    sample key
    grader_id varchar: The first or the second grader.
    claim_id varchar: The claim, within its question.
    made boolean: Whether the answer makes the claim.
    reason varchar: Why, where a person gave a reason for a claim without points.
    """,
)

ADJUDICATIONS = declare(
    "adjudications",
    """One standing ruling on a criterion that the two graders gave different levels.

    sample key
    criterion_id varchar: The disputed criterion.
    first_level varchar: The first grader's level.
    second_level varchar: The second grader's level.
    level varchar: The ruling.
    points double: The ruling's points; null for a survey's `declined`.
    reason varchar: The adjudicator's reason; null if none was given.
    sources varchar[]: Ids of the sources that the ruling cites.
    """,
)

GRADE_HISTORY = declare(
    "grade_history",
    """One grade or ruling that no longer stands, for the passes that `grades` has.

    sample key
    grader_id varchar: Who gave it.
    criterion_id varchar: The criterion.
    level varchar: The level given.
    reason varchar: The reason given.
    fate varchar: `corrected` by its author, or a ruling `voided` by a corrected grade.
    given_at timestamptz: When it was given.
    """,
)

GRADING_SAMPLE = declare(
    "grading_sample",
    """One planned sample that was drawn for the second grader, whether or not an answer came.

    sample key
    """,
)

RECORD_TABLES = (
    PANEL_ATTEMPTS,
    GRADING_ATTEMPTS,
    READER_ATTEMPTS,
    REPLIES,
    TURN_REPLIES,
    CITATIONS,
    CORRECTION_RECORDS,
    GRADES,
    CLAIM_MARKS,
    ADJUDICATIONS,
    GRADE_HISTORY,
    GRADING_SAMPLE,
)
