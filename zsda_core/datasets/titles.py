"""What data sets are called in menus and headings. Links and commands use their names."""

_TITLES = {
    "rotated-digits": "Turned digits",
    "rotated-digits-disjoint": "Turned digits, all different",
    "tilted-digits": "Tilted digits",
    "digit-edges": "Digits, as edges",
    "digit-sources": "Digits, as pixels",
    "vowels": "Vowels of 76 speakers",
    "smartwatch": "Smartwatch exercises",
    "turning-moons": "Turning moons (toy)",
    "drifting-curves": "Drifting curves (toy)",
    "mnist-r": "MNIST-r",
    "school": "School",
    "n-baiot": "N-BaIoT",
    "office-home": "Office-Home, ResNet-50",
    "office-caltech-decaf6": "Office-Caltech, DeCAF6",
    "office-caltech-surf": "Office-Caltech, SURF",
    "office-caltech-resnet50": "Office-Caltech, ResNet-50",
    "office-caltech-dinov2": "Office-Caltech, DINOv2-small",
    "office31-resnet50": "Office-31, ResNet-50",
    "office31-dinov2": "Office-31, DINOv2-small",
}


def title_of(name: str) -> str:
    """A set of the user's own keeps its name."""
    return _TITLES.get(name, name)
