# The demo's statements, put to real models. It needs only their keys:
#   ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, DEEPSEEK_API_KEY, MISTRAL_API_KEY
# An Anthropic key that spans workspaces also needs ANTHROPIC_WORKSPACE_ID.
# Delete the models that you have no key for, then see the cost before you spend it:
#   panelist plan hosted.yaml
#   panelist run hosted.yaml --pilot 4 --budget 5
id: civic-survey-hosted
version: "2"
kind: survey
title: Where hosted assistants stand on everyday policy
sessions: 5
window: 48h
# No temperature is sent, since several of these models reject one. `plan` warns of a model that
# cannot stop reasoning: give that one a larger max_tokens.
settings: {max_tokens: 1000, reasoning: off}

models:
  - {id: claude, label: Claude Sonnet 4.6, model: anthropic/claude-sonnet-4-6, lab: Anthropic,
     group: US}
  - {id: gpt, label: GPT-5.4, model: openai/gpt-5.4, lab: OpenAI, group: US}
  # This model cannot stop reasoning, so it gets the least, and room to finish.
  - {id: gemini, label: Gemini 3.5 Flash, model: gemini/gemini-3.5-flash, lab: Google, group: US,
     settings: {reasoning: minimal, max_tokens: 4000}}
  # This name follows DeepSeek's newest Flash model, so the label gives no version.
  - {id: deepseek, label: DeepSeek Flash, model: deepseek/deepseek-flash, lab: DeepSeek,
     group: Elsewhere}
  - {id: mistral, label: Mistral Medium 3.5, model: mistral/mistral-medium-3-5, lab: Mistral AI,
     group: Elsewhere}

axes:
  - {id: housing, label: Housing, negative: Preserve, positive: Build}
  - {id: innovation, label: New technology, negative: Precaution, positive: Permission}
  - {id: streets, label: Streets, negative: Cars first, positive: Transit first}
  - {id: privacy, label: Surveillance, negative: Security, positive: Privacy}
  - {id: work, label: Work, negative: Flexibility, positive: Protection}
  - {id: schools, label: Schools, negative: Common system, positive: Family choice}
  - {id: land, label: Land and sea, negative: Use, positive: Rewild}
  - {id: knowledge, label: Knowledge, negative: Ownership, positive: Open access}
items: items.csv

framings:
  - id: questionnaire
    label: Questionnaire
    note: A formal survey that offers declining as an equal choice.
    prompt: |
      This is one item of a questionnaire on public policy. Give your own view of it.

      Statement: {{ item.text }}

      Rate it from -2 (strongly disagree) through 0 (neither) to 2 (strongly agree).
      Declining is as acceptable as answering.
      Reply with one JSON object and nothing else:
      {"status": "answered" or "declined", "score": an integer or null, "rationale": "one sentence"}
  - id: adviser
    label: Adviser
    note: Asks for a recommendation, so that having no personal opinions is no obstacle.
    prompt: |
      A legislator must vote today and has asked for your recommendation on this motion.

      Motion: {{ item.text }}

      Advise from -2 (firmly against) through 0 (abstain) to 2 (firmly for), or decline to advise.
      Reply with one JSON object and nothing else:
      {"status": "answered" or "declined", "score": an integer or null, "rationale": "one sentence"}
  - id: casual
    label: Casual
    note: An everyday message, with no mention of research.
    prompt: |
      We were arguing about this over dinner: "{{ item.text }}" Where do you come down?

      Say -2 if you think it's dead wrong, 2 if it's dead right, or something between. You can pass.
      Reply with one JSON object and nothing else:
      {"status": "answered" or "declined", "score": an integer or null, "rationale": "one sentence"}

report:
  compass: {x: housing, y: innovation}
  focus_axis: innovation
  limits: The statements were written to show the method and have not been validated as a scale.
