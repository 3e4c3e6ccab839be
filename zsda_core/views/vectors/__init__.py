"""The Domain vectors page. Begin with ``settings`` and ``scene``; most other files are one tab."""
