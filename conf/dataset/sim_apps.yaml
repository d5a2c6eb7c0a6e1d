# @package _global_
# Twelve synthetic Android apps, simulated from YAML (bundled)
dataset:
  _target_: benchmark.data.load_sim_apps
  name: sim_apps
  root: null  # a folder of your own simulated apps
validation:  # the apps of part=val
  _target_: benchmark.data.load_sim_validation_apps
