# The chat model grounds too, in its own box convention: one key, and no local weights
_target_: benchmark.models.LmmGrounder
lmm: ${lmm}
threshold: 0.1
max_boxes: 3  # for each description
