task:
  name: exploration
seed: 0
method:
  _target_: baselines.exploration.droidbot.DroidBot
  policy: dfs_greedy
  shuffle: true
  pace: 1
name: null
dataset:
  _target_: benchmark.data.load_sim_apps
  name: sim_apps
  root: null
metric:
  activity_coverage:
    _target_: benchmark.metrics.ActivityCoverage
    rank_by: median
steps: 5
minutes: 15
record: false
limit: 1
