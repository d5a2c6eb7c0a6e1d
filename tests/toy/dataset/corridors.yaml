# @package _global_
dataset:
  _target_: toys.load_corridors
platform:
  _target_: toys.Corridors
