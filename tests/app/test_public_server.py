"""How a server comes to be public, and what it then refuses."""

import asyncio
import os
import runpy
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import streamlit as st
from starlette.responses import HTMLResponse
from streamlit import config
from streamlit.runtime.secrets import Secrets

from pages.parts.runtime import cookies, environment, server


@pytest.fixture
def configured():
    """``configured(name)`` may be changed by the test, and is put back after it."""
    before = {}
    yield lambda name: before.setdefault(name, config.get_option(name))
    for name, value in before.items():
        config.set_option(name, value)


@pytest.mark.parametrize(
    ("secret", "variable", "public"),
    [
        ('"1"', "", True),
        ("1", "", True),
        ("true", "", True),
        ('"0"', "1", True),
        ("false", "", False),
        ('"0"', "", False),
        ('""', "", None),
    ],
)
def test_secrets_count_from_the_start(secret, variable, public, configured, tmp_path, monkeypatch):
    (file := tmp_path / "secrets.toml").write_text(f"ZSDA_PUBLIC = {secret}\nZSDA_CACHE_MB = 3")
    configured("secrets.files")
    config.set_option("secrets.files", [str(file)])
    monkeypatch.setattr(st, "secrets", Secrets())
    monkeypatch.setattr(st.secrets.__class__, "_maybe_install_file_watchers", lambda self: None)
    monkeypatch.setattr(os, "environ", {"ZSDA_PUBLIC": variable})
    fresh = runpy.run_path(environment.__file__)
    assert fresh["PUBLIC"] is public
    assert fresh["megabytes"]("ZSDA_CACHE_MB", 512) == 3 * 2**20


def test_a_public_server_without_the_command_has_its_limits_too(configured):
    names = "server.maxUploadSize", "client.showErrorDetails"
    assert list(map(configured, names)) == [200, "full"]
    server._close_to_strangers()
    assert list(map(config.get_option, names)) == [50, "none"]


@pytest.mark.parametrize(
    ("started_by", "address", "said", "public"),
    [
        ("starlette-app", "127.0.0.1", None, False),
        ("starlette-app", "localhost", None, False),
        ("starlette-app", "::1", None, False),
        ("starlette-app", "127.0.0.1", True, True),
        ("starlette-app", None, None, True),
        ("starlette-app", "0.0.0.0", None, True),
        ("starlette-app", "lab-machine", None, True),
        ("starlette-app", "::", False, False),
        (None, "127.0.0.1", None, True),
    ],
)
def test_the_address_decides_unless_the_owner_has(started_by, address, said, public, monkeypatch):
    """No server is started here."""
    options = {"server.address": address, "server.maxUploadSize": 200}
    given = SimpleNamespace(
        _server_mode=started_by, get_option=options.get, set_option=options.__setitem__
    )
    monkeypatch.setattr(server, "config", given)
    monkeypatch.setattr(server, "PUBLIC", None)
    monkeypatch.setattr(environment, "PUBLIC", said)
    assert server._choose_mode(None).lasting != public and server.PUBLIC is public
    assert options["server.maxUploadSize"] == (50 if public else 200)
    assert options["browser.gatherUsageStats"] is False


@pytest.mark.parametrize(
    ("scheme", "headers", "secure"),
    [
        ("http", [], False),
        ("https", [], True),
        ("http", [(b"x-forwarded-proto", b"https, http")], True),
        ("http", [(b"x-forwarded-proto", b"http")], False),
        ("http", [(b"forwarded", b'for=unknown;proto="https"')], True),
    ],
)
def test_the_cookie_is_secure_behind_tls(scheme, headers, secure):
    sent = []

    async def send(message):
        sent.append(message)

    app = cookies.TrackVisitors(HTMLResponse("A page"))
    scope = {"type": "http", "scheme": scheme, "headers": headers, "query_string": b""}
    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
        thread.submit(asyncio.run, app(scope, None, send)).result()
    flags = dict(sent[0]["headers"])[b"set-cookie"].split(b"; ")
    assert (b"Secure" in flags) == secure and b"HttpOnly" in flags
