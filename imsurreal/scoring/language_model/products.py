"""Matrix products, which are most of a language model's work, done by oneDNN on weights that are laid out once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

_USUAL_ROWS = 64  # of an input; oneDNN chooses the layout by it


def speed_up_products(network: Any, read: Callable[[], object], *, rounded: bool) -> None:
    """`read` runs the network once. If `rounded`, products take 16 bits where the processor has instructions for it.

    Sums between the layers stay in 32 bits, so a token's log-probability moves by about 0.03. With 8 bits it is 0.5.
    """
    is_built_in = all(hasattr(torch.ops.mkldnn, name) for name in ("_linear_pointwise", "_reorder_linear_weight"))
    if not is_built_in or torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return
    kind = torch.bfloat16 if rounded and torch.cpu._is_avx512_bf16_supported() else torch.float32
    for layer in _called_layers(network, read):
        weight = layer.weight.detach().T if type(layer) is Conv1D else layer.weight.detach()
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(kind).contiguous(), _USUAL_ROWS)
        layer.forward = partial(_product, packed, layer.bias)
        layer.weight = torch.nn.Parameter(torch.empty(0))  # to free the memory


def _called_layers(network: Any, read: Callable[[], object]) -> set[Any]:
    """Some networks use a linear layer's weights and never call it. Such a layer must keep them."""
    called = set()
    layers = [layer for layer in network.modules() if type(layer) in (torch.nn.Linear, Conv1D)]
    hooks = [layer.register_forward_pre_hook(lambda layer, _: called.add(layer)) for layer in layers]
    read()
    for hook in hooks:
        hook.remove()
    return called


def _product(packed: Any, bias: Any, inputs: Any) -> Any:
    product = torch.ops.mkldnn._linear_pointwise(inputs.to(packed.dtype), packed, None, "none", [], "").float()
    return product if bias is None else product.add_(bias)
