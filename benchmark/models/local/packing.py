"""Weights laid out once for an x86 CPU's kernels, since decoding there waits for memory, not arithmetic.

Without bfloat16 they are halved to 16 bits, and sums stay in float32. Chat models are published in 16 bits, so the
weights lose next to nothing.
"""

import platform
from typing import Any

import torch

FLOAT16_MAX = 65504
USUAL_ROWS = 8


class PackedLinear(torch.nn.Module):
    def __init__(self, linear: Any) -> None:
        super().__init__()
        bias = None if linear.bias is None else linear.bias.float()
        self._packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.float(), bias)

    def forward(self, inputs: Any) -> Any:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self._packed)


class PackedBfloat16Linear(torch.nn.Module):
    def __init__(self, linear: Any) -> None:
        super().__init__()
        self._bias = None if linear.bias is None else linear.bias.bfloat16()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.bfloat16(), USUAL_ROWS)

    def forward(self, inputs: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self._bias, "none", [], "")


def can_pack(device: Any, dtype: Any) -> bool:
    if dtype == torch.bfloat16:
        kernels = hasattr(torch.ops.mkldnn, "_reorder_linear_weight")
    else:
        kernels = "fbgemm" in torch.backends.quantized.supported_engines and hasattr(
            torch.ops.quantized, "linear_prepack_fp16"
        )
    return kernels and platform.machine() in {"x86_64", "AMD64"} and device.type == "cpu"


@torch.no_grad()
def pack_linear_layers(model: Any, dtype: Any = torch.float32) -> None:
    """Replace the layers in place, and turn the rest of the model into `dtype`."""
    packed = PackedBfloat16Linear if dtype == torch.bfloat16 else PackedLinear
    for parent in [module for module in model.modules() if next(module.children(), None) is not None]:
        for name, child in list(parent.named_children()):
            if type(child) is torch.nn.Linear and child.weight.abs().max() <= FLOAT16_MAX:
                setattr(parent, name, packed(child))
    if dtype == torch.float32:
        model.float()
    # Buffers are never lowered: rotary frequencies need float32.
    for weights in model.parameters():
        weights.data = weights.data.to(dtype)
