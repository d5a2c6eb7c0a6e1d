# Cross-validation by app, for small sets: every app is tested once, and the intervals are over all of them
name: cv
seed: 0
folds: 5
