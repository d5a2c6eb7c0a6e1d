# CenterNet2 reimplemented on detectron2, trained on the split
# needs module detectron2: In the checkout, run: micromamba create -y -n guibench -f environment.yml
_target_: baselines.detection.rcnn.CenterNet2
schedule: ${schedule.centernet2}
labels: ${labels}
weights: ${weights}
seed: ${seed}
device: ${device}
workers: null  # processes that prepare batches; null is none on a CPU and up to 8 beside a GPU
cutoff: validation
