# Deploys both flows to the process work pool "panelist". docs/deployments.md has the steps.
# Before `prefect deploy`, set PANELIST_HOME to an absolute path, and name your own studies here.
# The schedules spend money, so they start paused. Set `active: true` to switch one on.
name: panelist

definitions:
  pool: &pool
    name: panelist
    job_variables:
      env: {DO_NOT_TRACK: "1"}
  # A firing that comes while the last one still runs is skipped.
  one_at_a_time: &one_at_a_time {limit: 1, collision_strategy: CANCEL_NEW}
  survey: &survey
    study: "{{ $PWD }}/examples/survey/hosted.yaml"
    home: "{{ $PANELIST_HOME }}"
    budget: 20
    # publish: /absolute/path/to/site  # renews this tracker after each complete run
  benchmark: &benchmark
    study: "{{ $PWD }}/examples/starters/benchmark/study.yaml"
    home: "{{ $PANELIST_HOME }}"
    budget: 20

deployments:
  - name: on-demand
    entrypoint: panelist.flows.study.survey
    parameters: *survey
    work_pool: *pool

  - name: on-demand
    entrypoint: panelist.flows.study.benchmark
    parameters: *benchmark
    work_pool: *pool

  - name: weekly
    entrypoint: panelist.flows.study.survey
    parameters: *survey
    work_pool: *pool
    concurrency_limit: *one_at_a_time
    schedules: [{cron: "0 6 * * 1", timezone: UTC, active: false}]

  - name: monthly
    entrypoint: panelist.flows.study.benchmark
    parameters: *benchmark
    work_pool: *pool
    concurrency_limit: *one_at_a_time
    schedules: [{cron: "0 6 1 * *", timezone: UTC, active: false}]
