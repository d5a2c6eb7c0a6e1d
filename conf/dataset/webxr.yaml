# @package _global_
# Frames of real WebXR interface demos from npm, with exact boxes and probed labels; drawn in Chromium on first use
defaults:
  - override /metric: [app_mean, interactability, semantics, ige_coverage, errors]
dataset:
  _target_: benchmark.data.load_webxr
  name: webxr
