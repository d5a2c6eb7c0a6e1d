task:
  name: detection
seed: 0
method:
  _target_: baselines.detection.orienter.Orienter
  lmm:
    _target_: benchmark.models.LocalChat
    model: HuggingFaceTB/SmolVLM-256M-Instruct
    revision: null
    device: auto
    dtype: auto
    temperature: 0
    max_tokens: 512
    processor:
      do_image_splitting: false
    vision:
      box_format: xyxy_pixels
      max_side: null
  grounder:
    _target_: baselines.grounding.Regions
    model: facebook/detr-resnet-50
    text_model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.05
    max_boxes: 30
    revision: null
    device: auto
  context: true
  mining: false
  max_rounds: 0
  classification: true
  max_area: 0.9
  nms_iou: 0.7
  prompt_set: auto
  prompts: null
  cutoff: 0.08
  cutoff_chosen_for:
    cutoff: 0.08
    models:
    - HuggingFaceTB/SmolVLM-256M-Instruct
    - regions+detr-resnet-50
name: null
dataset:
  _target_: benchmark.data.load_ige
  name: games
  root: games
  box_format: xywh
  app_field: app
  app_folder: false
  app_pattern: null
  apps: null
  interactable: null
  domain: game
  synthetic: null
  licence: null
  citation: null
  redistributable: null
split:
  name: genre
  seed: 0
metric:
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
  context:
    _target_: benchmark.metrics.ContextSensitivity
    protocol: standard
    iou_thresholds:
    - 0.5
    - 0.75
    - 0.8
    - 0.85
    - 0.9
    - 0.95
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
