task:
  name: exploration
seed: 1
method:
  _target_: baselines.exploration.humanoid.Humanoid
  updates: 200
  batch_size: 8
  learning_rate: 0.001
  weights: null
  device: auto
  pace: 1
name: null
dataset:
  _target_: benchmark.data.load_web_apps
  name: web_apps
  signed_in: false
  only: []
metric:
  activity_coverage:
    _target_: benchmark.metrics.ActivityCoverage
    rank_by: mean
  states:
    _target_: benchmark.metrics.States
  crashes:
    _target_: benchmark.metrics.Crashes
  code_coverage:
    _target_: benchmark.metrics.CodeCoverage
web:
  _target_: benchmark.devices.WebPlatform
  chromium: null
  workers: null
  timeout: 15
steps: 150
minutes: 15
record: false
limit: null
