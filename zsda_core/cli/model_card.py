"""``zsda inspect MODEL``: what a model file says about itself."""

from pathlib import Path

from zsda_core.cli.terminal import show, show_json

# A safetensors file begins with its header's length, and ours has its metadata first.
_HEADER_START = b'{"__metadata__"'


def is_model_file(name: str) -> bool:
    """By its content too, since ``--save`` takes any name."""
    path = Path(name).expanduser()
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".safetensors" or file.read(32)[8:].startswith(_HEADER_START)


def show_model(name: str, as_json: bool) -> None:
    from zsda_core.methods.model_card import card_lines, describe
    from zsda_core.methods.model_files import load_model

    model = load_model(Path(name).expanduser())
    if as_json:
        show_json(describe(model))
        return
    for heading, text in card_lines(model).items():
        show(f"{heading}: {text}")
