# @package _global_
defaults:
  - override /metric: [count_error]
task:
  name: counting
  _target_: toys.Counting
