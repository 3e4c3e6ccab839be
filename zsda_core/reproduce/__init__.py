"""The two papers' experiments, and the same protocols on other data.

An experiment (``catalogue``) is a few studies, and a study (``study``) says which fits fill one
table. ``runner`` runs those that the store lacks, ``summary`` turns their outcomes into a table
(``result_tables``), and ``table_text`` writes tables as Markdown and CSV.
"""
