"""Fitted models as ONNX graphs, for programs that have neither zsda nor Python."""
