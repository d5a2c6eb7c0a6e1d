task:
  name: detection
seed: 0
method:
  _target_: baselines.detection.xianyu.Xianyu
  ocr: null
  cutoff: null
  ablation:
    of: xianyu
    name: without text
name: null
dataset:
  _target_: benchmark.data.load_webxr
  name: webxr
split:
  name: genre
  seed: 0
metric:
  app_mean:
    _target_: benchmark.metrics.AppMean
    protocol: standard
  interactability:
    _target_: benchmark.metrics.Interactability
    protocol: standard
    iou_thresholds:
    - 0.5
    - 0.75
    - 0.8
    - 0.85
    - 0.9
    - 0.95
    max_detections: 100
  semantics:
    _target_: benchmark.metrics.Semantics
    protocol: standard
    iou_thresholds:
    - 0.5
    - 0.75
    - 0.8
    - 0.85
    - 0.9
    - 0.95
    max_detections: 100
  ige_coverage:
    _target_: benchmark.metrics.IgeCoverage
    protocol: standard
    minutes: 60
    runs: 30
    seed: 0
  errors:
    _target_: benchmark.metrics.ErrorBreakdown
    iou_threshold: 0.75
embedder:
  _target_: benchmark.models.LocalEmbedder
  model: sentence-transformers/all-MiniLM-L6-v2
  threshold: 0.58
  revision: null
  device: auto
protocol: standard
limit: null
