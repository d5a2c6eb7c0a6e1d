task:
  name: detection
seed: 0
method:
  _target_: baselines.detection.direct.Direct
  lmm:
    _target_: benchmark.models.HostedChat
    model: fake
    base_url: https://anonymous.invalid/v1
    api_key_env: null
    price:
      input: null
      output: null
      cached_input: null
    max_dollars: null
    temperature: 0
    max_tokens: 4096
    max_tokens_field: max_tokens
    send_seed: true
    send_schema: true
    unsupported_keywords: []
    image_detail: null
    vision:
      box_format: xyxy_pixels
      max_side: null
      max_short_side: null
      max_patches: null
      patch_size: 28
      multiple_of: 1
    extra_body: {}
    headers: {}
    concurrency: 4
    retries: 0
    max_wait: 60
    timeout: 300
    stand_in: false
  cutoff: null
name: null
dataset:
  _target_: benchmark.data.load_xr_mini
  name: xr_mini
split:
  name: app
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
protocol: standard
limit: 2
