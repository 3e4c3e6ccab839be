"""Which method will work at a new site, judged by holding out whole source domains."""

from zsda_core.lazy import lazy_exports

__all__, __getattr__ = lazy_exports(
    __name__, {"advise": ["Advice"], "contest": ["Contest"], "ranking": ["Range", "Ranking"]}
)
