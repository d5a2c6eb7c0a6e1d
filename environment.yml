# One environment in which every method works. detectron2 has no release on PyPI, and conda-forge builds it.
#   micromamba create -y -n guibench -f environment.yml      (or: conda env create -f environment.yml)
# The solver takes CUDA builds where it finds an NVIDIA driver, and CPU builds elsewhere.
name: guibench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - detectron2=0.6
  - pytorch>=2.6
  - torchvision>=0.21
  - pip
  - pip:
      - -e .[dev,yolo]
