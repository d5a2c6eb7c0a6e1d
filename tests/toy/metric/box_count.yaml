box_count:
  _target_: toys.BoxCount
