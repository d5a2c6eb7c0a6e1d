defaults:
  - override /task@_global_.task: exploration
_target_: toys.Tapper
text: door
