# @package _global_
# Turn, point, press and grab in live WebXR apps, and count the elements that are really set off
defaults:
  - override /dataset: webxr_live
  - override /metric: [live_coverage]
task:
  name: xr_testing
steps: null  # the budget for each page; null is 60, as the paper's tester has minutes
