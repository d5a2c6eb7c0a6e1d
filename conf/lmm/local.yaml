# Any transformers chat model in this process; by default SmolVLM-256M, a stand-in that needs no key
_target_: benchmark.models.LocalChat
model: HuggingFaceTB/SmolVLM-256M-Instruct  # a name on the Hugging Face hub, or a folder
revision: null
device: ${device}
dtype: auto  # bfloat16 where the hardware has it, or else float32
temperature: 0
max_tokens: 512  # for each answer
processor:  # passed to the model's processor
  do_image_splitting: false
vision:
  box_format: xyxy_pixels  # xyxy_1000 for Qwen2-VL and Qwen3-VL
  max_side: null
  multiple_of: 1  # 28 for Qwen2.5-VL
