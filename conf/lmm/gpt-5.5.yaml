# OpenAI's GPT-5.5, at its list price of December 2026
defaults: [openai, _self_]
model: gpt-5.5
price: {input: 5, output: 30, cached_input: 0.5}
vision:
  max_short_side: null  # only the older tile models have that limit
