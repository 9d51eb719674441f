"""The whole show is in `tests/test_distribution.py`."""

import socket
import subprocess
import sys

from sqlalchemy import make_url


def test_the_demo_names_its_store_without_the_password_and_stops_on_sigterm(postgres):
    url = make_url(postgres.new_database())
    url = url.set(password=url.password or "open-sesame")
    db = url.render_as_string(hide_password=False)
    command = [sys.executable, "-m", "ops", "demo", "--json", "--port", "0", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            serving = next(line for line in demo.stdout if " serves " in line)
        finally:
            demo.terminate()
            demo.communicate(timeout=60)
    assert url.database in serving
    assert url.password not in serving
    assert demo.returncode == 0


def test_the_demo_says_that_its_port_is_taken_before_it_begins(sagwan, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = sagwan("demo", "--port", port, "--db", tmp_path / "demo.db")
    assert (done.status, done.out, list(tmp_path.glob("demo.db*"))) == (1, "", [])
    assert f"port {port} is already in use" in done.err
    assert "--port 0" in done.err
