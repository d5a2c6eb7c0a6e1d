"""The two networks. At a width of 256 and 512 regions they have the sizes of their releases."""

import warnings
from collections.abc import Callable
from typing import Any

from detectron2.config import get_cfg
from detectron2.modeling import GeneralizedRCNN, StandardROIHeads
from detectron2.modeling.backbone.fpn import LastLevelMaxPool
from detectron2.modeling.proposal_generator.rpn import RPN
from torch.nn import Module

from baselines.detection.rcnn.backbone import STAGES, CoarseLevels, Pyramid
from baselines.detection.rcnn.cascade import ProbabilisticCascade
from baselines.detection.rcnn.centernet import CenterNetProposals

RELEASED_REGIONS = 512

# From detectron2's anchor generator, where a user can do nothing about it.
warnings.filterwarnings("ignore", "torch.meshgrid: in an upcoming release")


def faster_rcnn(resnet: Module, classes: int, width: int, regions: int, anchor_size: int) -> Module:
    """detectron2's faster_rcnn_R_50_FPN."""
    backbone = Pyramid(resnet, list(STAGES), width, LastLevelMaxPool())
    levels = backbone.output_shape()
    config = _second_stage(classes, list(levels)[:-1], width, regions)
    config.MODEL.ANCHOR_GENERATOR.SIZES = [[anchor_size * 2**level] for level in range(len(levels))]
    rpn = config.MODEL.RPN
    rpn.IN_FEATURES = list(levels)
    rpn.PRE_NMS_TOPK_TRAIN = 2000 * regions // RELEASED_REGIONS
    rpn.PRE_NMS_TOPK_TEST = rpn.POST_NMS_TOPK_TRAIN = rpn.POST_NMS_TOPK_TEST = 1000 * regions // RELEASED_REGIONS
    return _assemble(resnet, backbone, RPN(config, levels), StandardROIHeads(config, levels))


def centernet2(resnet: Module, classes: int, width: int, regions: int) -> Module:
    """CenterNet2_R50_1x: class-agnostic CenterNet proposals, then a cascade whose scores they weigh."""
    backbone = Pyramid(resnet, list(STAGES)[1:], width, CoarseLevels(width, width, in_feature="p5"))
    levels = backbone.output_shape()
    config = _second_stage(classes, list(levels), width, regions)
    config.MODEL.ROI_HEADS.IOU_THRESHOLDS = [0.6]
    config.MODEL.ROI_HEADS.NMS_THRESH_TEST = 0.7
    config.MODEL.ROI_BOX_CASCADE_HEAD.IOUS = (0.6, 0.7, 0.8)
    config.MODEL.ROI_BOX_HEAD.CLS_AGNOSTIC_BBOX_REG = True
    share = regions / RELEASED_REGIONS
    proposals = CenterNetProposals(
        {name: level.stride for name, level in levels.items()},
        width,
        keep_in_training=(round(4000 * share), round(2000 * share)),
        keep_in_testing=(round(1000 * share), min(256, round(1000 * share))),
    )
    return _assemble(resnet, backbone, proposals, ProbabilisticCascade(config, levels))


def _second_stage(classes: int, levels: list[str], width: int, regions: int) -> Any:
    config = get_cfg()
    heads, box_head = config.MODEL.ROI_HEADS, config.MODEL.ROI_BOX_HEAD
    heads.NUM_CLASSES, heads.IN_FEATURES, heads.BATCH_SIZE_PER_IMAGE = classes, levels, regions
    box_head.NAME, box_head.POOLER_RESOLUTION, box_head.NUM_FC, box_head.FC_DIM = "FastRCNNConvFCHead", 7, 2, 4 * width
    return config


def _assemble(resnet: Module, backbone: Module, proposals: Module, heads: Module) -> Module:
    mean, std = ([255 * value for value in resnet.pretrained_cfg[name]] for name in ("mean", "std"))
    network = GeneralizedRCNN(
        backbone=backbone, proposal_generator=proposals, roi_heads=heads, pixel_mean=mean, pixel_std=std
    )
    # These come with the starting weights, so they are stored with the trained ones.
    network.register_buffer("pixel_mean", network.pixel_mean)
    network.register_buffer("pixel_std", network.pixel_std)
    return network


NETWORKS: dict[str, Callable[..., Module]] = {"faster_rcnn": faster_rcnn, "centernet2": centernet2}
