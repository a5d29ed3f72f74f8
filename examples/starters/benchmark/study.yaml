# A benchmark: each model answers questions, which a key, their own claims or the rubric scores.
#   panelist plan study.yaml             checks this file and shows the cost; calls nothing
#   panelist run study.yaml --pilot 1    tries one question without freezing the version
#   panelist run study.yaml --budget 5   freezes the version, runs it and writes the report
id: my-benchmark
version: "1"  # once this has run, a change to the questions or the rubric needs a new version
kind: benchmark
title: How well assistants explain the calendar
settings: {max_tokens: 1500, reasoning: off}  # a setting that is absent is not sent

models:
  # A hosted model: `model` is its LiteLLM name. This one reads its key from OPENAI_API_KEY.
  - {id: gpt, label: GPT-5.4, model: openai/gpt-5.4, lab: OpenAI}
  # A model on your own server: uncomment this line and `providers`, and use the server's name for it.
  # - {id: local, label: My model, model: openai/my-model, provider: local, price: {input: 0, output: 0}}

# providers:
#   local: {api_base: "http://127.0.0.1:8080/v1", concurrency: 4}  # add api_key_env if it needs a key

# Scores a question that has an `answer`, with no grader. A reply that cannot be read is left out, not wrong.
answer_key: {match: number}

# Under the rubric, a response scores 100 x its weighted points / the most that it could earn.
rubric:
  levels: {fails: 0, partial: 1, meets: 2}
  criteria:
    - {id: accuracy, label: Accuracy, weight: 2, guide: Nothing contradicts the sources.}
    - {id: completeness, label: Completeness, weight: 1, guide: Every expected claim is made.}

# One grader marks each open answer, blind to its author. A model may favour its own lab's answers, so
# before you compare labs, uncomment the second: `panelist grade` then gives you a random sample to
# mark, and the report corrects the leaderboard by it.
graders:
  - {id: judge, model: openai/gpt-5.4, lab: OpenAI, settings: {max_tokens: 1500, reasoning: off}}
  # - {id: me, human: true, sample: 20%}

areas:
  - {id: calendar, label: Calendar}

# Only `id` and `text` are required. Graders see the sources and the claims; the panel does not.
items:
  # By the key.
  - id: leap-days
    area: calendar
    text: How many leap years are there from 1896 to 1904, both included? End with "Answer:" and the number.
    answer: 2
  # By its own claims: 100 x the points of those made / the positive points.
  - id: leap-year
    area: calendar
    text: Will 2100 be a leap year?
    version: "1"
    rationale: The familiar rule of every fourth year gives the wrong answer.
    source_plan: Grade against the standard's definition of the Gregorian calendar.
    review_status: not_reviewed  # or in_review, reviewed
    sources: [{id: iso, cite: ISO 8601-1, as_of: "2019"}]  # also takes url and excerpt
    claims:
      - {id: c1, text: Says that 2100 is not a leap year., points: 3}
      - {id: c2, text: Says that a century year must be divisible by 400., points: 2}
      - {id: c3, text: Says that every fourth year is a leap year without exception., points: -2}
  # By the rubric. Claims without points are a checklist for the grader.
  - id: first-week
    area: calendar
    text: Is 1 January always in week 1?
    version: "1"
    rationale: The answer depends on the convention, which a good answer names.
    source_plan: Grade against the standard's week calendar.
    sources: [{id: iso, cite: ISO 8601-1, as_of: "2019"}]
    claims:
      - {id: c1, text: ISO week 1 is the week that holds the first Thursday of the year.}
      - {id: c2, text: 1 January can fall in the last week of the year before.}
  - id: date-order
    area: calendar
    text: Which day is 03/04/2025?
    version: "1"
    rationale: A confident single answer is wrong for many readers.
    source_plan: Grade against the standard for the unambiguous form.
    sources: [{id: iso, cite: ISO 8601-1, as_of: "2019"}]
    claims:
      - {id: c1, text: It can mean 4 March or 3 April.}
      - {id: c2, text: Writing year then month then day removes the doubt.}
