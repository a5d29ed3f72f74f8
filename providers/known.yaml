# What is known of each provider, and from where. docs/extending.md says how to add to it.
# "Reported" marks what rests on other people's logs, and not on the provider's own pages.
#
# `faults` hold on every route, since any provider can be reached through openai/ or a router.
# `models` gives, for each trait, a pattern that is searched for in the model's LiteLLM name.

- name: Most providers
  source: The OpenAI SDK's types; LiteLLM's map of finish reasons; vLLM's source
  faults:
    - {means: blocked, code: [content_filter, content_policy_violation, refusal]}
    - {means: bad_key, code: [invalid_api_key, authentication_error]}
    - {means: blocked, finish_reason: [content_filter, refusal]}
    - {means: cut_off, finish_reason: [length, max_tokens, max_output_tokens, model_length, repetition]}
    - {means: retry, finish_reason: [error, abort], since_method: 2}
  advice:
    - says: CERTIFICATE_VERIFY_FAILED|SSLCertVerificationError
      then: >-
        Its certificate is not trusted. If your company or the server has its own certificate authority,
        add that to the system's store, or name its file in SSL_CERT_FILE. Then resume.
    - says: (?i)reasoning[_.]effort|reasoning is mandatory
      then: "It rejects the reasoning setting. Give it `reasoning: null`, under a new version."
  models:
    always_reasons: gpt-oss
    self_hosted: '^(ollama\w*|(hosted_)?vllm|lm_studio|llamafile|openai_like|litellm_proxy)/'
    searches: '[-_]search|deep-research'

- name: Providers whose key is not only in PREFIX_API_KEY
  source: LiteLLM's validate_environment
  keys:
    ai21_chat: [AI21_API_KEY]
    anthropic: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN]
    fireworks_ai: [FIREWORKS_AI_API_KEY, FIREWORKS_API_KEY, FIREWORKSAI_API_KEY, FIREWORKS_AI_TOKEN]
    gemini: [GEMINI_API_KEY, GOOGLE_API_KEY]
    perplexity: [PERPLEXITYAI_API_KEY]
    qwen_ai_platform: [QWEN_AI_PLATFORM_API_KEY, DASHSCOPE_API_KEY]
    qwencloud: [QWENCLOUD_API_KEY, DASHSCOPE_API_KEY]
    together_ai: [TOGETHERAI_API_KEY, TOGETHER_API_KEY, TOGETHER_AI_API_KEY]

- name: LiteLLM's proxy
  source: Its exceptions. It puts the provider's own error under `provider_specific_fields`
  faults:
    - {means: blocked, says: litellm.ContentPolicyViolationError}

- name: OpenAI
  source: >-
    openai-python, types/responses/response_error.py and response.py. Reported: the statuses, the balance,
    "Request too large" (github.com/continuedev/continue/issues/11717), and limits for each model
    (github.com/openai/codex/issues/88)
  faults:
    - {means: blocked, code: [invalid_prompt, cyber_policy, bio_policy]}
    - {means: blocked, says: [rejected as a result of our safety system, violating our usage policy]}
    - {means: no_balance, code: [insufficient_quota, credit_balance_exhausted, billing_hard_limit_reached]}
    - {means: too_large, says: request too large for}
    - {means: model_limit, status: 429, says: rate limit reached for}
    - {means: cut_off, finish_reason: [reasoning_deadline_exceeded, max_messages, incomplete], since_method: 3}
  models:
    always_reasons: '(^|/)(o[134](-|$)|gpt-5(-mini|-nano|-pro)?(-[\d-]+)?$|gpt-[6-9][\d.]*-astra|gpt-6\.[1-9]-sol)'
    hosted: '^openai/gpt-[3-9]'
    reasons_by_default: '(^|/)gpt-(5\.[5-9]|[6-9])'

- name: Azure
  source: LiteLLM's Azure route and its map of errors
  keys: {azure: [AZURE_API_KEY, AZURE_OPENAI_API_KEY, AZURE_AD_TOKEN]}
  faults:
    - {means: blocked, code: ResponsibleAIPolicyViolation}
  models:
    # The listed price is the router's fee, without that of the model that answers.
    price_incomplete: '^azure(_ai)?/model[-_]router'
    hosted: ^azure/

- name: Anthropic
  source: >-
    anthropics/skills, claude-api/shared/error-codes.md. Reported: the output block, the 429 at a
    spend limit, which sampling settings exclude each other, and the workspace header
    (github.com/cloudflare/cloudflare-os/issues/402). LiteLLM's table, for whole families
  faults:
    - {means: blocked, says: blocked by content filtering policy}
    - {means: no_balance, code: [billing_error, enforced_spend_limit_reached]}
    - means: no_balance
      says: [credit balance is too low, specified API usage limits, specified workspace API usage limits]
    - {means: cut_off, finish_reason: [model_context_window_exceeded, pause_turn]}
    - {means: cut_off, finish_reason: schema_enforcement_failed, since_method: 3}
    - {means: bad_key, status: 400, says: anthropic-workspace-id}
  advice:
    - says: anthropic-workspace-id
      then: >-
        Put your workspace's id in ANTHROPIC_WORKSPACE_ID, or under the provider's `headers` as
        anthropic-workspace-id; or use a key that belongs to one workspace. Then resume, with --study
        if you changed the file.
  models:
    hosted: ^anthropic/claude-
    always_reasons: 'claude-(fable|mythos)-|claude-(opus|sonnet)-5[-.][5-9](?!\d)'
    fixed_sampling: 'claude-(opus-4[-.][7-9]|[a-z]+-[5-9])(?!\d)'
    claude_sampling: '^((anthropic|bedrock|vertex_ai|azure_ai)/.*)?claude'
    temperature_or_top_p: '^((anthropic|bedrock|vertex_ai|azure_ai)/.*)?claude-[a-z]+-(4-[1-9](?!\d)|[5-9])'

- name: Gemini and Vertex
  source: >-
    googleapis/python-genai; LiteLLM's map of finish reasons. Reported: quotas for each model, an empty
    account, and that Gemini 3 must reason behind a router (github.com/elie222/rakazo/issues/114)
  disabled_account: [pup_limited_disabled]
  faults:
    - {means: no_balance, status: 429, says: [monthly spending cap, prepayment credits are depleted]}
    - {means: bad_key, code: [api_key_invalid, api_key_expired]}
    - {means: no_quota, status: 429, says: "limit: 0"}
    - {means: model_limit, status: 429, says: [PerModel, per_model, per_base_model, ", model: "]}
    - {means: blocked, finish_reason: [safety, prohibited_content, blocklist, spii, recitation]}
    - means: blocked
      finish_reason: [other, language, escalation, image_safety, image_prohibited_content]
      since_method: 2
    - {means: cut_off, finish_reason: [continuation, malformed_response], since_method: 2}
    - means: blocked
      finish_reason: [model_armor, pup_limited_disabled, image_recitation]
      since_method: 3
    - means: cut_off
      finish_reason: [malformed_function_call, unexpected_tool_call, too_many_tool_calls, missing_thought_signature]
      since_method: 3
  models:
    always_reasons: 'gemini-2\.5-pro|^openrouter/.*gemini-[3-9]|/google/gemini-[3-9]'
    hosted: ^(gemini|vertex_ai)/gemini-
    reasons_by_default: 'gemini-(2\.5|[3-9])(?!.*lite)'

- name: Bedrock
  source: botocore, bedrock-runtime/service-2.json
  faults:
    - {means: blocked, finish_reason: [content_filtered, guardrail_intervened], since_method: 2}
    - {means: cut_off, finish_reason: malformed_model_output, since_method: 2}

- name: OpenRouter
  source: >-
    OpenRouterTeam/docs, errors-and-debugging.mdx and reasoning-tokens.mdx. Reported: the key's limit
  reports_cost: [openrouter]
  faults:
    - {means: blocked, field: [metadata.flagged_input, metadata.reasons, metadata.patterns]}
    - {means: bad_request, field: [metadata.error_type, error_type], code: invalid_prompt}
    - {means: rate_limit, field: [metadata.error_type, error_type], code: rate_limit_exceeded}
    - {means: no_balance, says: key limit exceeded}
  models:
    searches: ':online$'

- name: DeepSeek
  source: api-docs.deepseek.com. Reported are the block and the finish reason
  faults:
    - {means: blocked, says: content exists risk}
    - {means: retry, finish_reason: insufficient_system_resource, since_method: 2}
  models:
    reasons_by_default: '^deepseek/deepseek-(?!chat|coder|v3)'

- name: xAI
  source: >-
    docs.x.ai, chat-completions, for the cap. Reported: all errors
    (github.com/continuedev/continue/issues/10373), and which models always reason
  faults:
    - {means: blocked, says: [content violates usage guidelines, SAFETY_CHECK_TYPE]}
    - {means: no_balance, says: used all available credits}
    - {means: bad_key, says: incorrect API key provided}
  models:
    always_reasons: 'grok-4\.[5-9](?!\d)'
    reasons_by_default: 'grok-(?!.*non-reasoning)(3-mini|[4-9]|code|build|latest)'
    cap_omits_reasoning: '^xai/|(^|/)grok-'

- name: Z.ai
  source: Its list of error codes, and LiteLLM's route. Reported is the balance
  keys: {zai: [ZAI_API_KEY]}
  faults:
    - {means: blocked, code: "1301"}
    - {means: no_balance, code: "1113"}
    - {means: blocked, finish_reason: sensitive}
    - {means: retry, finish_reason: network_error, since_method: 2}

- name: DashScope
  source: Reported
  faults:
    - {means: blocked, code: data_inspection_failed}
    - {means: rate_limit, status: 429, says: allocated quota exceeded}
    - {means: no_balance, code: Arrearage}

- name: MiniMax
  source: platform.minimax.io/docs/api-reference/errorcode; LiteLLM's route, for the blocks
  keys: {minimax: [MINIMAX_API_KEY]}
  faults:
    - {means: blocked, field: status_code, code: ["1026", "1027"]}
    - {means: blocked, says: [sensitive (1026), sensitive (1027)]}
    - {means: no_balance, field: status_code, code: "1008"}
    - {means: no_balance, says: insufficient balance (1008)}
    - {means: bad_key, field: status_code, code: "1004"}
    - {means: rate_limit, field: status_code, code: "1002"}

- name: Moonshot
  source: Kimi K3's model card. Reported is the balance
  faults:
    - {means: no_balance, code: exceeded_current_quota_error}
  models:
    reasons_by_default: (?i)kimi-k3
    needs_earlier_reasoning: (?i)kimi-k3

- name: Groq
  source: console.groq.com/docs/errors. Reported is the spend limit
  faults:
    - {means: no_balance, code: blocked_api_access}
    - {means: retry, status: 498}

- name: Cohere
  source: LiteLLM's route and its map of finish reasons
  keys: {cohere_chat: [COHERE_API_KEY, CO_API_KEY]}
  faults:
    - {means: blocked, finish_reason: error_toxic, since_method: 2}

- name: Perplexity
  source: LiteLLM's price table
  models:
    searches: perplexity/sonar
