from tests.reading_fixtures import cache, picture, read_columns, read_csv, zipped  # noqa: F401
