# A random action on a random widget of the screen
defaults:
  - override /task@_global_.task: exploration
_target_: baselines.exploration.random_widget.RandomWidget
pace: 1  # seconds after each action, on a device
