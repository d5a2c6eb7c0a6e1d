# @package _global_
# A folder of unlabelled images: predictions and pictures, but no scores
defaults:
  - override /split: all
dataset:
  _target_: benchmark.data.load_images
  name: images
  root: ???
  app_folder: false  # true: an image's folder names its app
  app_pattern: null  # a regular expression whose first group finds the app in a file name
  apps: null  # a file or folder of store pages, in place of apps.json and apps/
  # Null takes these from the data's own dataset.json, if it has one.
  domain: null  # xr (the default), mobile, web or game
  synthetic: null
  licence: null
  citation: null
  redistributable: null
