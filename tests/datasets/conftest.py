from tests.reading_fixtures import cache, picture, read_csv, zipped  # noqa: F401
