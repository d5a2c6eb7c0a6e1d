# The share of each app's lines that ran: web apps, and Android with adb.jacoco
code_coverage:
  _target_: benchmark.metrics.CodeCoverage
