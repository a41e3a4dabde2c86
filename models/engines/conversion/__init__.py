"""Published networks, rebuilt as ONNX graphs that run faster."""
