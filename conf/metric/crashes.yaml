# The distinct crashes that an explorer finds, where the platform sees them
crashes:
  _target_: benchmark.metrics.Crashes
