defaults:
  - override /task@_global_.task: counting
_target_: toys.Guess
number: 5
