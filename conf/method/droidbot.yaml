# DroidBot's greedy depth-first policy (reimplementation)
defaults:
  - override /task@_global_.task: exploration
_target_: baselines.exploration.droidbot.DroidBot
policy: dfs_greedy
shuffle: true  # DroidBot's -random: the seed decides among untried events. With false, every seed gives one episode
pace: 1  # seconds after each action, on a device
