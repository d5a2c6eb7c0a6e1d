# Anthropic's Claude Sonnet 5.5, at its list price of December 2026
defaults: [claude, _self_]
model: claude-sonnet-5-5
price: {input: 2, output: 10, cached_input: 0.2}
vision:  # it is a high-resolution model
  max_side: 2576
  max_patches: 4784
