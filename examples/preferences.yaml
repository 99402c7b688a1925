# A full .ccc-preferences.yaml. Copy it to your project's root and keep what you need.
# `verify.commands` and `guard.allow` have no effect until you run `ccc-hook trust`.

language: en                      # or ja
enforcement: enforce              # observe blocks nothing, and logs what it would have

gates:
  preset: full                    # solo waives Gates 1 and 2; autonomous, all three
  pr_review: true                 # an explicit true also beats --quick and autonomy
  open_paths: ["*.md"]            # what may change while a gate is closed

verify:
  commands:                       # run after each task, and at Gate 3
    - make test
  timeout_seconds: 540

review:
  gate2_require_consider: false

execution:
  default_mode: tdd
  max_task_iterations: 5
  max_global_iterations: 200

replan:
  enabled: true
  max_replans_per_session: 2

circuit_breaker:
  threshold: 3

interview:
  enabled: true
  first_request: judge            # always interviews each session's first change request

interaction:
  default_mode: guided

guard:
  high_risk:                      # confirm these too
    - make reset-db
    - mcp__billing__*
  allow:                          # never confirm these
    - kubectl delete pod * --context kind-dev

scope:
  allowed_paths: [src, tests, docs]
  strict: false

autonomy:
  on_bypass_permissions: offer

# Hints in the prompt for each task.
prompts:
  subagent_discipline: true
  search_before_build: true
  agents_file: true

style:
  explanatory: balanced

planning:
  always_recommend: true
  prioritization_framework: none

eval:
  analyze_before_execute: true
  max_budget_usd: 10
  cost_profile: budget
