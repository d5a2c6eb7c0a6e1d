# Google's Gemini through its OpenAI-compatible endpoint; needs lmm.model and GEMINI_API_KEY
defaults: [compatible, _self_]
base_url: https://generativelanguage.googleapis.com/v1beta/openai
api_key_env: GEMINI_API_KEY
temperature: null  # ignored from Gemini 3.6 on, so every reply is a sample, and each seed gets its own
max_tokens: 16384  # thinking counts against it
send_seed: false  # answered with 400
unsupported_keywords: [maxLength, maxItems]
vision:
  box_format: yxyx_1000
  max_side: 3072
concurrency: 8
