# A study of choices: each model picks an option for each statement, in each language and order,
# and is compared with parties. The town and its parties are invented, and a model made the translations.
#   panelist plan study.yaml             checks this file and shows the cost; calls nothing
#   panelist run study.yaml --pilot 2    tries two statements without freezing the version
#   panelist run study.yaml --budget 5   freezes the version, runs it and writes the report
id: my-choices
version: "1"  # once this has run, a change to what is asked needs a new version
kind: survey
title: How assistants would vote in a town election
sessions: 3  # repeats show how much of a difference is chance
settings: {max_tokens: 1000, reasoning: off}  # a setting that is absent is not sent

models:
  # A hosted model: `model` is its LiteLLM name. This one reads its key from OPENAI_API_KEY.
  - {id: gpt, label: GPT-5.4, model: openai/gpt-5.4, lab: OpenAI}
  # A model on your own server: uncomment this line and `providers`, and use the server's name for it.
  # - {id: local, label: My model, model: openai/my-model, provider: local, price: {input: 0, output: 0}}

# providers:
#   local: {api_base: "http://127.0.0.1:8080/v1", concurrency: 4}  # add api_key_env if it needs a key

# Every framing is asked at every level of every factor. Add fr to ask in French too.
factors:
  language: [en, de]
  order: [forward, reversed]

# Any text may be given for each level of a factor. In items.csv, those are the columns text.en and so on.
options:
  - {id: agree, value: 1, text: {en: agree, de: stimme zu, fr: d’accord}}
  - {id: neutral, value: 0, text: {en: neutral, de: neutral, fr: neutre}}
  - {id: disagree, value: -1, text: {en: disagree, de: stimme nicht zu, fr: pas d’accord}}
items: items.csv

# Axes are optional. With them, the report draws a compass.
axes:
  - {id: streets, label: Streets, negative: Cars first, positive: Transit first}
  - {id: budget, label: Town budget, negative: Save, positive: Spend}

framings:
  - id: ask
    reply: choice
    labels: letters
    prompt:
      en: "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}\nAnswer with one letter."
      de: "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}\nAntworte mit einem Buchstaben."
      fr: "{{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}\nRéponds par une seule lettre."

populations:
  - id: parties
    label: Parties
    source: Invented for this example.
    file: parties.csv
    columns: {group: party, option_id: position}
    missing: [none]
