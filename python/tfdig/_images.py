"""Encoded images as pixels, through Pillow."""

from __future__ import annotations

import io
from typing import Any

import numpy as np

from ._errors import DamagedError, UnsupportedError, require
from ._values import Array, Ragged

Image = require("PIL.Image", "decode_images")

_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
_PNG_DEPTH = 24  # the offset of the bits for each sample; the colour type follows


def _pixels(content: bytes, dtype: np.dtype[Any], channels: int) -> Array:
    image = Image.open(io.BytesIO(content))
    if dtype == np.float32:  # the four bytes of a pixel are one number
        return np.array(image.convert("RGBA")).view(np.float32)
    is_deep = image.format == "PNG" and content[_PNG_DEPTH] == 16
    if is_deep and content[_PNG_DEPTH + 1] == 0:
        gray = np.array(image).astype(np.uint16)
        gray = gray if dtype == np.uint16 else (gray >> 8).astype(dtype)
        return np.repeat(gray[..., None], max(channels, 1), -1)
    if is_deep and dtype == np.uint16:
        raise UnsupportedError("Pillow would keep only 8 of the 16 bits of each colour")
    own_mode = image.mode if image.mode in _MODES.values() else "RGB"
    pixels = np.atleast_3d(np.array(image.convert(_MODES.get(channels, own_mode))))
    return pixels.astype(dtype) * 257 if dtype == np.uint16 else pixels.astype(dtype, copy=False)


def _decode(value: Any, dtype: np.dtype[Any], channels: int) -> Any:
    if value is None:
        return None
    if isinstance(value, bytes):
        return _pixels(value, dtype, channels)
    items = value.tolist() if isinstance(value, Ragged) else value
    images = [_decode(item, dtype, channels) for item in items]
    shapes = {getattr(image, "shape", None) for image in images}
    return np.stack(images) if len(shapes) == 1 and None not in shapes else images


def decode(value: Any, dtype: np.dtype[Any], channels: int, column: str) -> Any:
    """An image as [height, width, channels]. Several are stacked if they have one size, and are
    otherwise a list."""
    try:
        return _decode(value, dtype, channels)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        if isinstance(error, UnsupportedError):
            raise
        raise DamagedError(f"an image of '{column}' cannot be decoded: {error}") from error
