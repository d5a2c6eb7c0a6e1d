# Interactability at IoU 0.5 for each app, averaged, so that an app with many boxes does not rule the score
app_mean:
  _target_: benchmark.metrics.AppMean
  protocol: ${protocol}
