"""A real model, through the real Ollama and the real llama-server."""

import hashlib
import os
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hermes import BIN, LIVE, listens
from stand_in import wait_for

CONDA = LIVE / "conda/bin"
TEMPLATE = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
QUESTION = "What is the capital of France?"


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    """Ollama runs, with the model imported. Gives the GGUF file that the import made."""
    folder = tmp_path_factory.mktemp("ollama")
    # top_k makes the answer repeatable; a temperature of 0 set here does not.
    (folder / "Modelfile").write_text(
        f'FROM {LIVE}/smol\nTEMPLATE """{TEMPLATE}"""\nPARAMETER top_k 1\nPARAMETER num_predict 60'
    )
    quiet = {
        "env": {"HOME": str(folder), "PATH": f"{LIVE}/ollama/bin"},
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    with subprocess.Popen(["ollama", "serve"], **quiet) as ollama:
        try:
            wait_for(lambda: listens(11434))
            subprocess.run(["ollama", "create", "smol"], cwd=folder, check=True, **quiet)
            yield max(folder.glob(".ollama/models/blobs/*"), key=os.path.getsize)
        finally:
            ollama.terminate()


def agent(home, *arguments):
    return ["env", f"PATH={BIN}:{CONDA}", "lean-agent", "--home", home.path, *arguments]


def servers(home):
    return subprocess.run(["pgrep", "-f", f"llama-server.*{home.path}"], capture_output=True, check=False).stdout


def test_quickstart_finds_ollama(bare, weights):
    assert "Works: ollama smol" in bare.run(*agent(bare, "quickstart"))
    assert "Paris" in bare.run(*agent(bare, "chat", "-q", QUESTION))


def test_quickstart_finds_the_embedded_model_and_no_server_outlives_the_agent(bare, weights):
    bare.write(".env", "OLLAMA_HOST=127.0.0.1:1")
    assert "conda install" in bare.run("lean-agent", "--home", bare.path, "local-models", "setup", "--yes", weights)
    bare.write("config.yaml", "")
    assert "Works: embedded" in bare.run(*agent(bare, "quickstart"))
    assert bare.run(*agent(bare, "chat", "-q", QUESTION)).strip()
    wait_for(lambda: not servers(bare), 5)
    with subprocess.Popen(agent(bare, "chat", "-q", QUESTION), **bare.process()) as chat:
        wait_for(lambda: servers(bare))
        chat.kill()
    wait_for(lambda: not servers(bare), 5)


def test_a_download_onto_a_full_disk_is_said_and_can_be_finished(bare, tmp_path, mount):
    model = b"GGUF" + os.urandom(1 << 20)
    (tmp_path / "a/b/resolve/main").mkdir(parents=True)
    (tmp_path / "a/b/resolve/main/c.gguf").write_bytes(model)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        bare.write(".env", f"HF_ENDPOINT=http://127.0.0.1:{hub.server_port}")
        (bare.path / "models").mkdir()
        mount("-t", "tmpfs", "-o", "size=256k", "tmpfs", bare.path / "models")
        setup = agent(
            bare, "local-models", "setup", "a/b/c.gguf", "--yes", "--sha256", hashlib.sha256(model).hexdigest()
        )
        assert b"No space left" in subprocess.run(setup, capture_output=True, check=False).stderr
        assert not (bare.path / "config.yaml").exists()
        subprocess.run(["mount", "-o", "remount,size=4m", bare.path / "models"], check=True)
        bare.run(*setup)
        hub.shutdown()
    assert (bare.path / "models/c.gguf").read_bytes() == model
