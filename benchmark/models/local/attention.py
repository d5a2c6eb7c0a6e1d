"""Attention for models whose heads share keys, without copying those keys for each head.

With a padding mask, transformers repeats the keys and values. On a CPU that copy is most of a batch's decoding time.
"""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

NAME = "guibench_shared_keys"


def shared_key_attention(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
    """The heads that share a key are laid end to end, as one head with more queries."""
    batch, heads, length, width = query.shape
    sharing = heads // key.shape[1]
    if sharing == 1 or (attention_mask is None and length > 1):
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    mask = None if attention_mask is None else attention_mask[..., : key.shape[2]].repeat(1, 1, sharing, 1)
    folded = query.reshape(batch, key.shape[1], sharing * length, width)
    output = torch.nn.functional.scaled_dot_product_attention(folded, key, value, mask, scale=options.get("scaling"))
    return output.reshape(batch, heads, length, width).transpose(1, 2).contiguous(), None


def share_keys(model: Any) -> None:
    """Make a model that uses PyTorch's attention use this one."""
    AttentionInterface.register(NAME, shared_key_attention)
    AttentionMaskInterface.register(NAME, sdpa_mask)
    model.set_attn_implementation(NAME)
