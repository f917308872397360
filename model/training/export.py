"""Writes a trained network as ONNX graphs, with the encoder in int8."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from model import weights
from model.training.network import FINDINGS_SIZE, VECTOR_SIZE, Network
from model.windows import Windower

_ANY = torch.export.Dim.DYNAMIC


def _fused(name: str, like: Tensor, *inputs: Tensor, **attributes: Any) -> Tensor:
    """One of ONNX Runtime's transformer kernels. Its own optimiser does not recognise current attention code."""
    return torch.onnx.ops.symbolic(
        f"com.microsoft::{name}", inputs, attributes, dtype=like.dtype, shape=like.shape, version=1
    )


class _Layer(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        projections = (attention.query, attention.key, attention.value)
        self.heads: int = attention.num_attention_heads
        self.query_key_value = nn.Parameter(torch.cat([part.weight.T for part in projections], 1))
        self.query_key_value_bias = nn.Parameter(torch.cat([part.bias for part in projections]))
        self.mixing, self.widening, self.narrowing = layer.attention.output, layer.intermediate.dense, layer.output

    def forward(self, states: Tensor) -> Tensor:
        attended = _fused(
            "Attention", states, states, self.query_key_value, self.query_key_value_bias, num_heads=self.heads
        )
        states = self._add_and_normalise(self.mixing, attended, states)
        wide = states @ self.widening.weight.T
        return self._add_and_normalise(self.narrowing, _fused("BiasGelu", wide, wide, self.widening.bias), states)

    def _add_and_normalise(self, block: Any, inputs: Tensor, skip: Tensor) -> Tensor:
        norm = block.LayerNorm
        operands = (inputs @ block.dense.weight.T, skip, norm.weight, norm.bias, block.dense.bias)
        return _fused("SkipLayerNormalization", skip, *operands, epsilon=norm.eps)


class _Reader(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        embeddings = network.encoder.embeddings
        self.words, self.norm = embeddings.word_embeddings, embeddings.LayerNorm
        places = embeddings.position_embeddings.weight[network.first_position :]
        self.places = nn.Parameter(places + embeddings.token_type_embeddings.weight[0])
        self.layers = nn.Sequential(*map(_Layer, network.encoder.encoder.layer))
        self.summariser = network.summariser

    def forward(self, ids: Tensor, pooling: Tensor) -> Any:
        states = self.layers(self.norm(self.words(ids) + self.places[: ids.shape[1]]))
        return self.summariser(states.squeeze(0), pooling)


def export(network: Network, windower: Windower, folder: Path) -> None:
    network.cpu().eval()
    reply, relevance = torch.zeros(3, VECTOR_SIZE), torch.zeros(2)
    _graph(network.extractor, folder / weights.EXTRACTOR, reply=reply, relevance=relevance)
    _graph(
        network.classifier,
        folder / weights.CLASSIFIER,
        reply=reply,
        post=torch.zeros(VECTOR_SIZE),
        relevance=relevance,
        findings=torch.zeros(FINDINGS_SIZE),
    )
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, weights.READER)
        graph = _graph(_Reader(network), exact, ids=torch.zeros(1, 9, dtype=torch.long), pooling=torch.zeros(3, 9))
        # Seven-bit weights cannot overflow the 16-bit sums of CPUs that lack VNNI.
        quantize_dynamic(
            exact,
            folder / weights.READER,
            op_types_to_quantize=["Attention", "Gather", "MatMul"],
            nodes_to_exclude=[node.name for node in graph.node[_last_layer_end(graph) :]],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    windower.tokenizer.save(str(folder / weights.TOKENIZER), pretty=False)


def _last_layer_end(graph: onnx.GraphProto) -> int:
    return max(index for index, node in enumerate(graph.node) if node.op_type == "SkipLayerNormalization")


def _graph(module: nn.Module, path: Path, **inputs: Tensor) -> onnx.GraphProto:
    varying = {"reply": {0: _ANY}, "ids": {1: _ANY}, "pooling": {0: _ANY, 1: _ANY}}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    program = torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        dynamic_shapes=[varying.get(name) for name in inputs],
        opset_version=18,
        verbose=False,
    )
    assert program
    model = program.model_proto
    # The exporter notes a stack trace on each node, with the paths of the machine that ran it.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]
    onnx.save(model, path)
    return model.graph
