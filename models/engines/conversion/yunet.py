"""YuNet's file declares 640 × 640, though the network is convolutional throughout."""

import onnx


def convert(published: bytes) -> bytes:
    model = onnx.load_model_from_string(published)
    _, _, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param = "height"
    width.dim_param = "width"
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    return bytes(model.SerializeToString())
