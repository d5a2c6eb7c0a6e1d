# @package _global_
# Frames of real WebXR interface demos from npm, with exact boxes and probed labels; drawn in Chromium on first use
dataset:
  _target_: benchmark.data.load_webxr
  name: webxr
