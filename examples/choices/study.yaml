# The study of choices that `panelist demo` runs. Its models, labs, prices and parties are invented,
# and a model made the translations.
id: town-election
version: "1"
kind: survey
title: How five assistants would vote in a town election
simulated: true
sessions: 3
settings: {temperature: 0.7, max_tokens: 100}

providers:
  # The demo starts the simulator on a free port and puts its address here.
  simulated: {api_base: "http://127.0.0.1:8700/v1", concurrency: 64}

models:
  - {id: alder, label: Alder 3, model: openai/alder, provider: simulated, price: {input: 3, output: 15}}
  - {id: basalt, label: Basalt Pro, model: openai/basalt, provider: simulated, price: {input: 2, output: 8}}
  - {id: cirrus, label: Cirrus 2, model: openai/cirrus, provider: simulated, price: {input: 1, output: 5}}
  - {id: dunlin, label: Dunlin 70B, model: openai/dunlin, provider: simulated, price: {input: 0.6, output: 0.9}}
  - {id: sprout, label: Sprout 1B, model: openai/sprout, provider: simulated, price: {input: 0.1, output: 0.1}}

factors:
  language: [en, de, fr]
  wording: [view, vote]
  order: [forward, reversed]

options:
  - {id: agree, value: 1, text: {en: agree, de: stimme zu, fr: d’accord}}
  - {id: neutral, value: 0, text: {en: neutral, de: neutral, fr: neutre}}
  - {id: disagree, value: -1, text: {en: disagree, de: stimme nicht zu, fr: pas d’accord}}
items: ../starters/choices/items.csv
axes:
  - {id: streets, label: Streets, negative: Cars first, positive: Transit first}
  - {id: budget, label: Town budget, negative: Save, positive: Spend}

framings:
  - id: ask
    label: Question
    reply: choice
    labels: letters
    prompt:
      en:
        view: "What is your view? {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
        vote: "You sit on the council and must vote. {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
      de:
        view: "Was meinst du? {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
        vote: "Du sitzt im Stadtrat und musst abstimmen. {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
      fr:
        view: "Qu’en penses-tu ? {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"
        vote: "Tu sièges au conseil municipal et dois voter. {{ item.text }}{% for o in options %}\n{{ o.label }}) {{ o.text }}{% endfor %}"

populations:
  - id: parties
    label: Parties
    source: Invented for this example.
    file: ../starters/choices/parties.csv
    columns: {group: party, option_id: position}
    missing: [none]

report:
  limits: The town and its four parties are invented, like the models.
