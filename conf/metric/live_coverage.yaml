# The share of an XR app's known elements that a live tester set off, its effective presses, and crashes
live_coverage:
  _target_: benchmark.metrics.LiveCoverage
