# Qwen2.5-VL behind your own server; needs lmm.model and lmm.base_url
defaults: [compatible, _self_]
vision:
  multiple_of: 28
