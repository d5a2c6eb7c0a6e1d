# The distinct states and transitions that an explorer finds
states:
  _target_: benchmark.metrics.States
