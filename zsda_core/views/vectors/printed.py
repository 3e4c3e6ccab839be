"""The page's map, for a paper."""

from typing import TYPE_CHECKING

from zsda_core.views.vectors.scene import Scene

if TYPE_CHECKING:
    from zsda_core.figures.printed.sheet import Printed


def of_scene(scene: Scene) -> "Printed":
    from zsda_core.figures.printed.domains import printed_map  # only a download needs Matplotlib

    return printed_map(scene.atlas)
