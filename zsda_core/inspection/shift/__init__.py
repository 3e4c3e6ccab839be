"""What kind of shift lies between some domains: covariate, label or concept. No network is used."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(__name__, {"report": ["ShiftReport", "shift_report"]})
