# @package _global_
# The WebXR demos of dataset=webxr, or your own app, to test live in Chromium
dataset:
  _target_: benchmark.data.load_webxr_live
  name: webxr_live
  root: null  # your own app: a folder with index.html, a page, a URL or an app's YAML file
  only: []  # some apps by name, or pages as app/page
  allow_remote: false  # true allows a URL that is not on this machine
web:
  chromium: null  # the browser's path; null finds it
  workers: null  # pages side by side; null is one for each core, up to eight
