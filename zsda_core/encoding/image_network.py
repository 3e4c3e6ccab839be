"""A Hugging Face model that gives one vector for a whole image."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from zsda_core.datasets.notes import Cure
from zsda_core.encoding import pretrained
from zsda_core.readers.images.decoding import open_image
from zsda_core.readers.inputs import InputFile
from zsda_core.readers.options import ReadOptions

_USUAL_SIDE = 224
_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}
# Kinds of model that are usually trained on pixels standardised as ImageNet's.
_LIKE_IMAGENET = ("convnext", "convnextv2", "deit", "dinov2", "resnet", "swin", "vit")


class ImageNetwork:
    """The model's pooled output for the whole image, squeezed to the model's own square."""

    def __init__(self, name: str, white: int, options: ReadOptions, revision: str | None) -> None:
        try:
            from transformers import AutoModel
        except ImportError as error:
            raise pretrained.extra_needed("Or use pixels", Cure("image_features")) from error
        pretrained.check_device(options.device)
        self.white, self.options = white, options
        cure = Cure("image_features")
        with pretrained.loading(name, cure):
            self.revision = revision = pretrained.commit_of(name, revision, options, cure)
            model, report = AutoModel.from_pretrained(
                name, revision=revision, output_loading_info=True, **pretrained.WEIGHTS_ONLY
            )
            self.model = getattr(model, "vision_model", model).to(options.device).eval()
            if self.model.main_input_name != "pixel_values":
                raise ValueError("It is not a model of images.")
            pretrained.check_weights(report["missing_keys"])
            self.pooler_is_trained = not any("pooler" in key for key in report["missing_keys"])
            self.processor = _processor(name, revision, self.model.config)
            crops = getattr(self.processor, "do_center_crop", False)
            size = dict((self.processor.crop_size if crops else self.processor.size) or {})
            self.side: int = min(filter(None, size.values()), default=_USUAL_SIDE)
            self._try_out()

    def __call__(self, files: list[InputFile]) -> np.ndarray:
        images = (open_image(file, self.side, self.white, self.options.limits) for file in files)
        return self._features([self._squeezed(image) for image in images])

    def _squeezed(self, image: Image.Image) -> Image.Image:
        return image.convert("RGB").resize((self.side, self.side), self.processor.resample)

    def _features(self, squares: list[Image.Image]) -> np.ndarray:
        import torch

        # The model's own processor sets the order, range and spread of the channels.
        prepared = self.processor(squares, do_resize=False, do_center_crop=False)
        pixels = torch.from_numpy(np.asarray(prepared["pixel_values"], dtype=np.float32))
        with torch.inference_mode():
            output = self.model(pixel_values=pixels.to(self.options.device))
        pooled = output.get("pooler_output") if self.pooler_is_trained else None
        if pooled is None:
            # A transformer's first token sums up the image. A convolutional network gives a map.
            states = output["last_hidden_state"]
            pooled = states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))
        return np.asarray(pooled.flatten(1).float().cpu())

    def _try_out(self) -> None:
        """Refuse a model that needs more than pixels, or that gives one image varying features."""
        noise = np.random.default_rng(0).integers(0, 256, (self.side, self.side, 3), np.uint8)
        copies = self._features([Image.fromarray(noise)] * 8)
        if not np.ptp(copies, axis=0).max() <= 1e-4 * np.abs(copies).max():
            raise ValueError("It gives other features each time for the same image.")


def _processor(name: str, revision: str | None, config: Any) -> Any:
    """The model's own image processor or, for a folder of weights alone, the usual one."""
    from transformers import AutoImageProcessor, ViTImageProcessorPil

    if not Path(name).is_dir() or any(Path(name).glob("*processor_config.json")):
        return AutoImageProcessor.from_pretrained(
            name, revision=revision, trust_remote_code=False, backend="pil"
        )
    if config.model_type not in _LIKE_IMAGENET:
        raise ValueError("The folder lacks preprocessor_config.json, which says how to feed it.")
    warnings.warn(
        f"{name} lacks preprocessor_config.json, so pixels are standardised as for ImageNet.",
        stacklevel=2,
    )
    size = getattr(config, "image_size", _USUAL_SIDE)
    return ViTImageProcessorPil(size=size, resample=Image.Resampling.BICUBIC, **_IMAGENET)
