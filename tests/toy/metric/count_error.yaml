count_error:
  _target_: toys.CountError
