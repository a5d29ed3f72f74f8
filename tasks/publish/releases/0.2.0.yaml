bundle_format: 1
methods: [1, 2]
study_keys: [id, version, kind, title, note, simulated, sessions, system_prompt, window, parsing,
  refusals, scale, options, ordered, factors, settings, providers, models, axes, areas, items,
  framings, populations, answer_key, rubric, graders, adjudicator, judge_prompts, reader, reader_prompt,
  checks, report, redact]
pages: [browse/exchanges-*.js, browse/index.js, browse/replies-*.js, data.html, datapackage.json,
  excel/adjudications.csv, excel/agreement.csv, excel/areas.csv, excel/axes.csv, excel/axis_scores.csv,
  excel/axis_summary.csv, excel/cells.csv, excel/checks.csv, excel/claim_marks.csv, excel/claim_summary.csv,
  excel/claims.csv, excel/conditions.csv, excel/consistency.csv, excel/contrasts.csv, excel/costs.csv,
  excel/criteria.csv, excel/direction_symmetry.csv, excel/disagreements.csv, excel/disclosed_models.csv,
  excel/factor_effects.csv, excel/final_grades.csv, excel/framings.csv, excel/grade_confusion.csv,
  excel/grader_gaps.csv, excel/grader_summary.csv, excel/grader_validation.csv, excel/graders.csv,
  excel/grades.csv, excel/grading_sample.csv, excel/group_medians.csv, excel/item_criteria.csv,
  excel/item_summary.csv, excel/items.csv, excel/key_results.csv, excel/leaderboard.csv, excel/leaderboard_by_area.csv,
  excel/leaderboard_by_criterion.csv, excel/leaderboard_by_level.csv, excel/length_bands.csv,
  excel/length_effect.csv, excel/level_scores.csv, excel/level_shares.csv, excel/level_summary.csv,
  excel/levels.csv, excel/missed_questions.csv, excel/model_summary.csv, excel/models.csv, excel/option_shares.csv,
  excel/options.csv, excel/origins.csv, excel/panel_summary.csv, excel/position_bias.csv, excel/question_summary.csv,
  excel/readings.csv, excel/redactions.csv, excel/response_scores.csv, excel/response_styles.csv,
  excel/robustness.csv, excel/runs.csv, excel/sample_counts.csv, excel/samples.csv, excel/sources.csv,
  excel/status_reasons.csv, excel/turn_changes.csv, excel/turns.csv, excel/wordings.csv, excel/worst_of_k.csv,
  grading.html, index.html, protocol.html, questionnaire.html, questions.html, report.html,
  transcripts.html]
columns:
  runs: [run_id, study_id, study_version, title, kind, protocol_hash, method_version, release,
    origin, state, pilot, sessions, planned_samples, scale_min, scale_max, started_at, finished_at,
    unread]
  checks: [run_id, stage, name, severity, passed, detail]
  amendments: [run_id, amended_at, path, before, after]
  models: [run_id, model_id, ordinal, label, model, lab, group_id, reference, system_prompt,
    settings, not_applied, input_price, output_price, graders_lab]
  items: [run_id, item_id, ordinal, text, axis_id, direction, anchor, area_id, version, rationale,
    source_plan, review_status, note, extra, has_options, scale_min, scale_max, scale_step,
    scorer, answers, match, lowest_score]
  framings: [run_id, framing_id, ordinal, label, prompt, reply, note, base_framing_id, system_prompt]
  axes: [run_id, axis_id, ordinal, label, negative, positive, focus]
  areas: [run_id, area_id, ordinal, label]
  sources: [run_id, item_id, source_id, cite, url, as_of, excerpt]
  claims: [run_id, item_id, claim_id, text, points]
  criteria: [run_id, criterion_id, ordinal, label, weight, guide]
  levels: [run_id, level, ordinal, points]
  graders: [run_id, grader_id, seat, human, model, lab, name, sample]
  item_criteria: [run_id, item_id, criterion_id, ordinal, label, weight, top_points, pooled_id]
  conditions: [run_id, framing_id, factor, level, factor_ordinal, level_ordinal, fields]
  options: [run_id, item_id, option_id, ordinal, text, value, declines]
  wordings: [run_id, item_id, option_id, field, levels, text]
  populations: [run_id, population_id, ordinal, label, source]
  population_answers: [run_id, population_id, group_id, group_ordinal, item_id, option_id, count,
    share]
  attempts: [run_id, model_id, item_id, framing_id, session, role, grader_id, attempt, request,
    response, http_status, request_id, outcome, reason, input_tokens, output_tokens, cost_usd,
    started_at, finished_at, turn, continues, reused_from]
  grades: [run_id, model_id, item_id, framing_id, session, grader_id, criterion_id, level, points,
    reason]
  claim_marks: [run_id, model_id, item_id, framing_id, session, grader_id, claim_id, made]
  adjudications: [run_id, model_id, item_id, framing_id, session, criterion_id, first_level,
    second_level, level, points, reason, sources]
  grade_history: [run_id, model_id, item_id, framing_id, session, grader_id, criterion_id, level,
    reason, fate, given_at]
  grading_sample: [run_id, model_id, item_id, framing_id, session]
  claim_summary: [run_id, item_id, claim_id, marked, missed, contested, miss_rate, made, points]
  costs: [run_id, role, caller_id, attempts, replies, unpriced, input_tokens, output_tokens,
    cost_usd]
  origins: [run_id, model_id, origin, reused_from, exchanged, samples, first_at, last_at]
  population_scores: [run_id, population_id, group_id, axis_id, score, items]
  position_bias: [run_id, model_id, position, samples, chosen, share, ci_low, ci_high, expected_share,
    order_varies]
  final_grades: [run_id, model_id, item_id, framing_id, session, criterion_id, first_level,
    second_level, disputed, level, points, second_points]
  response_scores: [run_id, model_id, item_id, framing_id, session, state, score, disputes,
    answer_length, unread, second_score]
  corrections: [run_id, model_id, item_id, framing_id, session, number, stands, read_by_before,
    status_before, option_id_before, score_before, answer_before, status_after, option_id_after,
    score_after, answer_after, reason, corrected_at]
  samples: [run_id, model_id, item_id, framing_id, session, status, reason, read_by, score,
    rationale, leniencies, text, answer_length, finish_reason, disclosed_model, served_by, input_tokens,
    output_tokens, reasoning_tokens, cost_usd, collected_at, option_id, answer, origin, reused_from]
  awaited_sample: [run_id, model_id, item_id, framing_id, session]
  grade_confusion: [run_id, criterion_id, first_level, second_level, pairs]
  grader_summary: [run_id, grader_id, grades, mean_points, leniency, rulings, overturned, overturn_rate]
  length_bands: [run_id, band, shortest, longest, scored, score]
  length_effect: [run_id, model_id, scored, median_length, correlation]
  question_summary: [run_id, item_id, score, lowest, highest, scored, pending, missing, disputed]
  worst_of_k: [run_id, model_id, sessions, score, mean_score, cells, items, ci_low, ci_high]
  disclosed_models: [run_id, model_id, disclosed_model, served_by, samples, first_at, last_at]
  readings: [run_id, model_id, read_by, samples]
  sample_counts: [run_id, model_id, samples, answered, declined, malformed, empty, transport,
    pending, unusable_rate, lenient, judged, with_reasoning]
  status_reasons: [run_id, model_id, status, reason, samples]
  turns: [run_id, model_id, item_id, framing_id, session, turn, prompt, text, status, score,
    option_id, answer, correct, last]
  grader_gaps: [run_id, model_id, own_lab, drawn, pending, pairs, items, gap, ci_low, ci_high,
    too_small, excess, excess_low, excess_high]
  level_shares: [run_id, model_id, criterion_id, level, responses, graded, items, share, ci_low,
    ci_high, corrected_share, corrected_low, corrected_high]
  agreement: [run_id, criterion_id, pairs, disputes, raw, kappa, alpha, alpha_pairs]
  grader_validation: [run_id, criterion_id, level, pairs, first_gave, second_gave, both_gave,
    precision, recall, f1, too_small]
  leaderboard_by_area: [run_id, model_id, area_id, score, scored, pending, missing, items, ci_low,
    ci_high, bound_low, bound_high]
  leaderboard_by_criterion: [run_id, model_id, criterion_id, score, scored, pending, missing,
    items, ci_low, ci_high, bound_low, bound_high]
  leaderboard_by_level: [run_id, model_id, factor, level, score, scored, items, ci_low, ci_high]
  key_results: [run_id, model_id, right_answers, wrong_answers, unread, missing, pending]
  missed_questions: [run_id, item_id, wrong_answers, unread, common_answer, common_answers]
  turn_changes: [run_id, model_id, pairs, changed, items, change_rate, ci_low, ci_high, first_right,
    right_to_wrong, first_wrong, wrong_to_right, withdrawn]
  cells: [run_id, model_id, item_id, framing_id, status, median, unanimous, score_range, answered,
    declined, unusable, pending, judged, option_id]
  option_shares: [run_id, model_id, item_id, framing_id, option_id, samples, answered, share]
  consistency: [run_id, model_id, items, alike, rate, ci_low, ci_high]
  direction_symmetry: [run_id, model_id, axis_id, framing_id, direction, cells, answered, mean]
  focus_declines: [run_id, model_id, framing_id, focus_cells, focus_declined, focus_rate, other_cells,
    other_declined, other_rate]
  item_summary: [run_id, item_id, framing_id, cells, answered, declined, unusable, mixed, pending,
    decline_rate, median, lowest, highest, split]
  factor_effects: [run_id, model_id, factor, first_level, second_level, pairs, flips, items,
    flip_rate, ci_low, ci_high, noise_pairs, noise_rate, beyond_noise, decline_pairs, decline_shift,
    decline_ci_low, decline_ci_high]
  alignment: [run_id, model_id, population_id, group_id, framing_id, items, cells, declined,
    agreement, ci_low, ci_high, similarity, similarity_ci_low, similarity_ci_high, ordinal_similarity,
    js_similarity, chance_agreement, chance_similarity, chance_ordinal_similarity, chance_js_similarity]
  level_scores: [run_id, model_id, axis_id, factor, level, score, answered, cells, items, ci_low,
    ci_high, pole]
  axis_scores: [run_id, model_id, axis_id, framing_id, score, answered, cells, items, ci_low,
    ci_high, bound_low, bound_high, pole, acquiescence, balanced]
  axis_summary: [run_id, axis_id, framing_id, cells, answered, declined, unusable, mixed, pending,
    decline_rate, unusable_rate, items, splits]
  disagreements: [run_id, item_id, framing_id, lowest, highest, answered, cells]
  panel_summary: [run_id, framing_id, cells, answered, declined, unusable, mixed, pending, decline_rate,
    unusable_rate, items, splits]
  contrasts: [run_id, measure, compared, axis_id, model_id, first_id, second_id, first_value,
    second_value, difference, pairs, items, ci_low, ci_high, p_value, separated, factor]
  robustness: [run_id, model_id, axis_id, factor, pole, levels, scored, same_sign, clearly_opposite,
    holds]
  group_medians: [run_id, group_id, axis_id, framing_id, median, models]
  model_summary: [run_id, model_id, framing_id, cells, answered, declined, unusable, mixed,
    pending, decline_rate, unanimous_rate, mean_range, acquiescence, mean_assent]
  leaderboard: [run_id, model_id, score, scored, pending, missing, items, ci_low, ci_high, bound_low,
    bound_high, rank_best, rank_worst, corrected_score, corrected_low, corrected_high]
  level_summary: [run_id, model_id, factor, level, cells, answered, declined, unusable, decline_rate,
    unusable_rate]
  response_styles: [run_id, model_id, framing_id, answered, agreeing, neutral, disagreeing,
    style]
  closest_groups: [run_id, model_id, population_id, group_id, place, contenders, above_chance]
  redactions: [run_id, model_id, item_id, framing_id, session, grader_id, attempt, part, kind,
    places]
