# The paper's guided tester, live: it presses what detector=NAME finds, and avoids what it has tried
defaults:
  - override /task@_global_.task: xr_testing
_target_: baselines.xr_testing.guided_tester.XrGuided
detector: ${detector}
turn_every: 30  # steps; each new view is one call to the detector
