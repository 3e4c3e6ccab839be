"""Large values of a site's parts, each in a file of its own, which all pages that show it share.

They are scripts, since a page that is opened from a disk can fetch nothing else.
"""

import base64
import gzip
import hashlib
import json
import re

from zsda_core.views.saved_page import pack

FOLDER = "zsda/data"
START = "(window.zsdaShared ??= {})"
_PART = re.compile(r'(<div data-part="\w+" data-packed=")([^"]*)')
_LARGE = 50_000


def set_apart(page: str, root: str) -> tuple[str, dict[str, str]]:
    """The page without its large values, and their files by path. ``root`` leads to the site."""
    files = {}

    def lighten(part: re.Match[str]) -> str:
        data = json.loads(gzip.decompress(base64.b64decode(part[2])))
        names, scripts = {}, []
        for key in [key for key, value in data.items() if len(json.dumps(value)) > _LARGE]:
            packed = pack(data.pop(key))
            names[key] = name = hashlib.sha256(packed.encode()).hexdigest()[:16]
            files[f"{FOLDER}/{name}.js"] = f'{START}["{name}"] = "{packed}";\n'
            scripts.append(f'<script src="{root}{FOLDER}/{name}.js"></script>')
        return "".join(scripts) + part[1] + pack(data | {"shared": names})

    return _PART.sub(lighten, page), files
