from zsda_core.cli.terminal import show_table


def printed(capsys, monkeypatch, n_methods):
    monkeypatch.setenv("COLUMNS", "80")
    methods = [f"method-{i}" for i in range(n_methods)]
    show_table(["Table", *methods], [["houses", *["32387.04"] * n_methods]])
    return [line.split() for line in capsys.readouterr().out.strip().splitlines()]


def test_a_table_that_fits_stands_as_it_is(capsys, monkeypatch):
    assert printed(capsys, monkeypatch, 2)[0] == ["Table", "method-0", "method-1"]


def test_a_wide_table_is_turned_so_that_no_number_is_broken(capsys, monkeypatch):
    header, *rows = printed(capsys, monkeypatch, 14)
    assert header == ["Table", "houses"]
    assert rows == [[f"method-{i}", "32387.04"] for i in range(14)]
