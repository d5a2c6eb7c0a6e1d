# A live XR tester that presses and grabs anywhere in its view, and turns now and then
defaults:
  - override /task@_global_.task: xr_testing
_target_: baselines.xr_testing.random_tester.XrRandom
turn_every: 30  # steps
