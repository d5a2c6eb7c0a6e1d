# YOLOv8 through Ultralytics (the extra `yolo`, AGPL-3.0), trained on the split
# needs module ultralytics: In the checkout, run: pip install '.[yolo]' (AGPL-3.0)
_target_: baselines.detection.yolo.YoloV8
schedule: ${schedule.yolov8}
labels: ${labels}
weights: ${weights}
seed: ${seed}
device: ${device}
workers: null  # processes that prepare batches; null is none on a CPU and up to 8 beside a GPU
cutoff: validation
