"""A timm ResNet under detectron2's feature pyramid. detectron2's own checkpoints are not on the model hub."""

from typing import Any, Self

import torch
from detectron2.modeling import FPN, Backbone
from detectron2.modeling.backbone.fpn import LastLevelP6P7
from timm.models.resnet import ResNet
from torch import Tensor, nn

from baselines.training.precision import half_precision

STAGES = {"res2": "layer1", "res3": "layer2", "res4": "layer3", "res5": "layer4"}


class Stages(Backbone):
    def __init__(self, resnet: ResNet) -> None:
        super().__init__()
        self.resnet, self.frozen = resnet, False
        layers = {layer["module"]: layer for layer in resnet.feature_info}
        self._out_features = list(STAGES)
        self._out_feature_channels = {name: layers[layer]["num_chs"] for name, layer in STAGES.items()}
        self._out_feature_strides = {name: layers[layer]["reduction"] for name, layer in STAGES.items()}

    def freeze(self, stages: int) -> None:
        """Fix all batch normalisation, and the first `stages` of the five. The stem is the first."""
        self.frozen = True
        parts = [getattr(self.resnet, name) for name in ("conv1", *STAGES.values())]
        for part in (*parts[:stages], *self._norms()):
            part.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for norm in self._norms():
            norm.train(mode and not self.frozen)
        return self

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        resnet, features = self.resnet, {}
        feature = resnet.maxpool(resnet.act1(resnet.bn1(resnet.conv1(images))))
        for name, layer in STAGES.items():
            feature = features[name] = getattr(resnet, layer)(feature)
        return features

    def _norms(self) -> list[nn.Module]:
        return [module for module in self.modules() if isinstance(module, nn.BatchNorm2d)]


class CoarseLevels(LastLevelP6P7):
    """P6 and P7, always in float32. In bfloat16 on a CPU, a strided convolution of one cell gets a wrong gradient."""

    def forward(self, finest: Tensor) -> list[Tensor]:
        with half_precision(finest.device, wanted=False):
            return super().forward(finest.float())


class Pyramid(FPN):
    """Only this part runs in bfloat16: detectron2 gives boxes the type of the features that they are pooled from."""

    def __init__(self, resnet: ResNet, stages: list[str], width: int, top_block: Any) -> None:
        super().__init__(Stages(resnet), stages, width, top_block=top_block)
        self.bfloat16 = False
        self.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        with half_precision(images.device, self.bfloat16 and self.training):
            levels = super().forward(images.contiguous(memory_format=torch.channels_last))
        return {name: level.float() for name, level in levels.items()}
