task:
  name: xr_testing
seed: 0
method:
  _target_: baselines.xr_testing.guided_tester.XrGuided
  detector:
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
        multiple_of: 1
    grounder:
      _target_: baselines.grounding.Regions
      model: facebook/detr-resnet-50
      text_model: sentence-transformers/all-MiniLM-L6-v2
      threshold: 0.05
      max_boxes: 30
      revision: null
      device: auto
    context: true
    mining: true
    max_rounds: null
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
  turn_every: 30
name: null
dataset:
  _target_: benchmark.data.load_webxr_live
  name: webxr_live
  root: null
  only: []
  allow_remote: false
metric:
  live_coverage:
    _target_: benchmark.metrics.LiveCoverage
web:
  chromium: null
  workers: null
steps: null
limit: null
