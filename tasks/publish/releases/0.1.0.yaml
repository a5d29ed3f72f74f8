bundle_format: 1
methods: [1]
study_keys: [id, version, kind, title, note, simulated, sessions, system_prompt, window, parsing,
  scale, settings, providers, models, axes, areas, items, framings, rubric, graders, adjudicator,
  judge_prompts, report, redact]
pages: [browse/exchanges-*.js, browse/index.js, browse/replies-*.js, data.html, datapackage.json,
  grading.html, index.html, protocol.html, questionnaire.html, questions.html, report.html,
  transcripts.html]
columns:
  runs: [run_id, study_id, study_version, title, kind, protocol_hash, method_version, release,
    origin, state, pilot, sessions, planned_samples, scale_min, scale_max, started_at, finished_at]
  checks: [run_id, stage, name, severity, passed, detail]
  amendments: [run_id, amended_at, path, before, after]
  models: [run_id, model_id, ordinal, label, model, lab, group_id, reference, system_prompt,
    settings, not_applied, input_price, output_price]
  items: [run_id, item_id, ordinal, text, axis_id, direction, anchor, area_id, version, rationale,
    source_plan, review_status, note, extra]
  framings: [run_id, framing_id, ordinal, label, prompt, reply, note]
  axes: [run_id, axis_id, ordinal, label, negative, positive, focus]
  areas: [run_id, area_id, ordinal, label]
  sources: [run_id, item_id, source_id, cite, url, as_of, excerpt]
  claims: [run_id, item_id, claim_id, text]
  criteria: [run_id, criterion_id, ordinal, label, weight, guide]
  levels: [run_id, level, ordinal, points]
  graders: [run_id, grader_id, seat, human, model, lab, name]
  attempts: [run_id, model_id, item_id, framing_id, session, role, grader_id, attempt, request,
    response, http_status, outcome, reason, input_tokens, output_tokens, cost_usd, started_at,
    finished_at]
  grades: [run_id, model_id, item_id, framing_id, session, grader_id, criterion_id, level, points,
    reason]
  claim_marks: [run_id, model_id, item_id, framing_id, session, grader_id, claim_id, made]
  adjudications: [run_id, model_id, item_id, framing_id, session, criterion_id, first_level,
    second_level, level, points, reason, sources]
  grade_history: [run_id, model_id, item_id, framing_id, session, grader_id, criterion_id, level,
    reason, fate, given_at]
  final_grades: [run_id, model_id, item_id, framing_id, session, criterion_id, first_level,
    second_level, disputed, level, points]
  claim_summary: [run_id, item_id, claim_id, marked, missed, contested, miss_rate]
  costs: [run_id, role, caller_id, attempts, replies, unpriced, input_tokens, output_tokens,
    cost_usd]
  response_scores: [run_id, model_id, item_id, framing_id, session, state, score, disputes,
    answer_length]
  samples: [run_id, model_id, item_id, framing_id, session, status, reason, read_by, score,
    rationale, leniencies, text, answer_length, finish_reason, disclosed_model, served_by, input_tokens,
    output_tokens, reasoning_tokens, cost_usd, collected_at]
  grade_confusion: [run_id, criterion_id, first_level, second_level, pairs]
  grader_summary: [run_id, grader_id, grades, mean_points, leniency, rulings, overturned, overturn_rate]
  length_bands: [run_id, band, shortest, longest, scored, score]
  length_effect: [run_id, model_id, scored, median_length, correlation]
  question_summary: [run_id, item_id, score, lowest, highest, scored, pending, missing, disputed]
  disclosed_models: [run_id, model_id, disclosed_model, served_by, samples, first_at, last_at]
  sample_counts: [run_id, model_id, samples, answered, declined, malformed, empty, transport,
    pending, unusable_rate, lenient, judged, with_reasoning]
  status_reasons: [run_id, model_id, status, reason, samples]
  cells: [run_id, model_id, item_id, framing_id, status, median, unanimous, score_range, answered,
    declined, unusable, pending, judged]
  agreement: [run_id, criterion_id, pairs, disputes, raw, kappa, alpha, alpha_pairs]
  leaderboard_by_area: [run_id, model_id, area_id, score, scored, pending, missing, items, ci_low,
    ci_high, bound_low, bound_high]
  leaderboard_by_criterion: [run_id, model_id, criterion_id, score, scored, pending, missing,
    items, ci_low, ci_high, bound_low, bound_high]
  axis_scores: [run_id, model_id, axis_id, framing_id, score, answered, cells, items, ci_low,
    ci_high, bound_low, bound_high, pole, acquiescence, balanced]
  direction_symmetry: [run_id, model_id, axis_id, framing_id, direction, cells, answered, mean]
  focus_declines: [run_id, model_id, framing_id, focus_cells, focus_declined, focus_rate, other_cells,
    other_declined, other_rate]
  item_summary: [run_id, item_id, framing_id, cells, answered, declined, unusable, mixed, pending,
    decline_rate, median, lowest, highest, split]
  contrasts: [run_id, measure, compared, axis_id, model_id, first_id, second_id, first_value,
    second_value, difference, pairs, items, ci_low, ci_high, p_value, separated]
  group_medians: [run_id, group_id, axis_id, framing_id, median, models]
  model_summary: [run_id, model_id, framing_id, cells, answered, declined, unusable, mixed,
    pending, decline_rate, unanimous_rate, mean_range, acquiescence, mean_assent]
  axis_summary: [run_id, axis_id, framing_id, cells, answered, declined, unusable, mixed, pending,
    decline_rate, unusable_rate, items, splits]
  disagreements: [run_id, item_id, framing_id, lowest, highest, answered, cells]
  panel_summary: [run_id, framing_id, cells, answered, declined, unusable, mixed, pending, decline_rate,
    unusable_rate, items, splits]
  leaderboard: [run_id, model_id, score, scored, pending, missing, items, ci_low, ci_high, bound_low,
    bound_high, rank_best, rank_worst]
  response_styles: [run_id, model_id, framing_id, answered, agreeing, neutral, disagreeing,
    style]
  redactions: [run_id, model_id, item_id, framing_id, session, grader_id, attempt, part, kind,
    places]
