"""Real models, through the real Ollama, llama-server, whisper-cli and Piper, and the manual's commands."""

import json
import os
import re
import shutil
import subprocess
import wave

import pytest
from hermes import BIN, LIVE, ROOT, Home, listens
from makers import ANSWER, DeepSeek, Gemini, OpenAI
from own_agent import NO_OLLAMA, Hub, agent
from stand_in import wait_for

TEMPLATE = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
QUESTION = "What is the capital of France?"
VOICE = LIVE / "voice/en_US-ljspeech-medium.onnx"
VOICE_ON_HUB = f"rhasspy/piper-voices/en/en_US/ljspeech/medium/{VOICE.name}"
CHAT_MODEL = "qwen2.5-0.5b-instruct-q4_k_m.gguf"
# Threads that spin while they wait would starve the tests that run beside these.
CALM = {"OMP_WAIT_POLICY": "passive"}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    """Ollama runs, with the model imported. Gives the GGUF file that the import made."""
    folder = tmp_path_factory.mktemp("ollama")
    # top_k makes the answer repeatable; a temperature of 0 set here does not.
    (folder / "Modelfile").write_text(
        f'FROM {LIVE}/smol\nTEMPLATE """{TEMPLATE}"""\nPARAMETER top_k 1\nPARAMETER num_predict 30'
    )
    quiet = {
        "env": {"HOME": str(folder), "PATH": f"{LIVE}/ollama/bin"} | CALM,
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


@pytest.fixture(scope="module")
def hub(weights):
    """It has the smallest models, under the names of the usual ones."""
    return Hub(
        {
            f"Qwen/Qwen2.5-0.5B-Instruct-GGUF/{CHAT_MODEL}": weights,
            "ggerganov/whisper.cpp/ggml-base.bin": LIVE / "whisper/ggml-tiny.bin",
            VOICE_ON_HUB: VOICE,
            f"{VOICE_ON_HUB}.json": VOICE.with_suffix(".onnx.json"),
        }
    )


@pytest.fixture(scope="module")
def equipped(tmp_path_factory, server, hub):
    """A home after `setup --yes` on a machine with no engine. micromamba and pip take what install.sh has fetched."""
    folder = tmp_path_factory.mktemp("equipped")
    (folder / "bin").mkdir()
    (folder / "bin/micromamba").symlink_to(shutil.which("micromamba"))
    offline = {
        "PATH": f"{folder}/bin:{LIVE}/path",
        "CONDA_PKGS_DIRS": str(LIVE / "packages"),
        "MAMBA_OFFLINE": "true",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(LIVE / "wheels"),
    }
    home = Home(folder / "home", server, variables=offline | CALM)
    home.write(".env", NO_OLLAMA + hub.variables)
    home.said = agent(home, "local-models", "setup", "--yes")
    yield home
    shutil.rmtree(folder)


@pytest.fixture
def home(bare, equipped):
    """A new home that has the engines, and no model."""
    # Whisper works on 30 seconds however short the note is, unless it is told otherwise.
    whisper = "engines/whisper.cpp/bin/whisper-cli"
    bare.write(whisper, f'#!/bin/sh\nexec {equipped.path / whisper} --audio-ctx 384 "$@"\n')
    (bare.path / whisper).chmod(0o755)
    for engine in ("llama.cpp", "ffmpeg", "piper-tts"):
        (bare.path / "engines" / engine).symlink_to(equipped.path / "engines" / engine)
    bare.variables |= CALM
    yield bare
    shutil.rmtree(bare.path / "models", ignore_errors=True)


@pytest.fixture(scope="module")
def ffmpeg(equipped):
    program = equipped.path / "engines/ffmpeg/bin/ffmpeg"
    return lambda *arguments: subprocess.run([program, "-v", "error", *arguments], check=True)


@pytest.fixture(scope="module")
def note(equipped, ffmpeg):
    """The question, spoken by Piper and packed as a messenger packs it."""
    wav = equipped.path.parent / "note.wav"
    piper = [equipped.path / "engines/piper-tts/bin/piper", "--model", VOICE, "--output_file", wav]
    subprocess.run([*piper, "--noise-scale", "0", "--noise-w-scale", "0"], input=QUESTION.encode(), check=True)
    ffmpeg("-i", wav, "-c:a", "libopus", wav.with_suffix(".ogg"))
    return wav.with_suffix(".ogg")


def servers(home):
    return subprocess.run(["pgrep", "-f", f"llama-server.*{home.path}"], capture_output=True, check=False).stdout


def test_with_no_engine_setup_ends_in_a_working_chat_and_no_server_outlives_the_agent(equipped):
    assert "Works: embedded" in equipped.said.stdout and "not set up" not in equipped.said.stderr
    # conda-forge builds for every x86 CPU.
    assert equipped.said.stderr.count("without this CPU's AVX2") == 2
    assert "template leaves tools out" in equipped.said.stderr
    with subprocess.Popen(
        [BIN / "lean-agent", "--home", equipped.path, "chat", "-q", QUESTION], **equipped.process()
    ) as chat:
        wait_for(lambda: servers(equipped))
        chat.kill()
    wait_for(lambda: not servers(equipped), 5)


def test_with_no_package_manager_setup_names_one_command_and_downloads_nothing(bare, hub):
    bare.write(".env", hub.variables)
    before = list(hub.downloads)
    said = agent(bare, "local-models", "setup", "--yes", status=1).stderr
    assert len(said.splitlines()) == 1 and "llama-server is missing" in said and "install.sh" in said
    assert hub.downloads == before and not (bare.path / "config.yaml").exists()


def test_on_a_full_disk_setup_downloads_nothing(home, hub, mount):
    home.write(".env", hub.variables)
    (home.path / "models").mkdir()
    mount("-t", "tmpfs", "-o", "size=256k", "tmpfs", home.path / "models")
    assert "256 KiB free" in agent(home, "local-models", "setup", "--yes", status=1).stderr
    assert not list((home.path / "models").iterdir())


def test_a_model_that_does_not_load_stays_out_of_the_config(home):
    home.write("broken.gguf", "GGUF and no more")
    said = agent(home, "local-models", "setup", home.path / "broken.gguf", "--no-speech", status=1).stderr
    assert "llama-server ended" in said and not (home.path / "config.yaml").exists()


def test_ollama_is_found_by_its_port_alone_and_its_real_window_counts(bare, weights):
    bare.write(".env", "OLLAMA_HOST=:11434")
    assert "Works: ollama smol:latest, but without tools" in agent(bare, "quickstart").stdout
    bare.write("config.yaml", "model: {provider: ollama, default: smol, context_length: 100000}")
    assert "Paris" in agent(bare, "chat", "-q", QUESTION).stdout
    said = agent(bare, "chat", "-q", "word " * 5000, status=1).stderr
    assert "window of 4096 tokens" in said and "too long" in said


def test_a_spoken_question_gets_a_spoken_answer_from_local_models_alone(equipped, note, tmp_path):
    equipped.edit_config("  embedded:\n", "  embedded:\n    extra_body: {top_k: 1, max_tokens: 12}\n")
    done = agent(equipped, "chat", "--audio", note, "--speak", tmp_path / "answer.wav")
    assert f"Heard: {QUESTION}" in done.stderr and "Paris" in done.stdout
    with wave.open(str(tmp_path / "answer.wav")) as answer:
        assert answer.getnframes() > answer.getframerate()


@pytest.fixture
def speaking(home):
    """A home with the speech files taken by path, and DeepSeek's stand-in."""
    agent(home, "local-models", "setup", LIVE / "whisper/ggml-tiny.bin", VOICE)
    home.maker = DeepSeek()
    home.write(".env", NO_OLLAMA + home.maker.variables)
    agent(home, "model", "deepseek")
    home.edit_config("speech:\n", "speech:\n  language: en\n")
    return home


def test_the_spoken_answer_is_heard_back_without_its_markdown(speaking, ffmpeg, tmp_path):
    agent(speaking, "chat", "-q", QUESTION, "--speak", tmp_path / "answer.wav")
    # For a long silence Whisper would repeat its prompt, or make words up.
    ffmpeg("-i", tmp_path / "answer.wav", "-af", "adelay=35000,apad=pad_dur=40", tmp_path / "answer.m4a")
    agent(speaking, "chat", "-q", "Is this right?", "--audio", tmp_path / "answer.m4a")
    sent = speaking.maker.requests[-1]["messages"][-1]["content"].lower()
    # Piper never says it the same way twice, so the exact words are not compared.
    assert "is this right?\n\nthe capital" in sent and "asterisk" not in sent and sent.isascii(), sent


def test_silence_noise_and_what_is_no_sound_are_no_message(speaking, ffmpeg, note, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", "3", tmp_path / "silence.ogg")
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=duration=3:amplitude=0.1:seed=1", tmp_path / "hiss.m4a")
    shutil.copy(note, tmp_path / "other.ogg")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.ogg\n")
    for name, cause in [
        ("silence.ogg", "No speech"),
        ("hiss.m4a", "No speech"),
        ("list.wav", "cannot be read as sound"),
    ]:
        assert cause in agent(speaking, "chat", "--audio", tmp_path / name, status=1).stderr
    assert not speaking.maker.requests


def test_an_english_voice_refuses_chinese(speaking, tmp_path):
    speaking.maker.deltas = lambda _: [{"content": "法国的首都是巴黎。"}]
    done = agent(speaking, "chat", "-q", "法国的首都？", "--speak", tmp_path / "answer.wav", status=1)
    assert "巴黎" in done.stdout and "speaks only English" in done.stderr and not (tmp_path / "answer.wav").exists()


def manual_commands():
    page = (ROOT / "docs/lean-agent.md").read_text()
    return "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()


def test_the_manual_shows_every_command(bare):
    def commands(*words):
        listed = re.search(r"Commands:\n(.*?)\n\n", agent(bare, *words, "--help").stdout, re.DOTALL)
        names = re.findall(r"(?m)^  ([a-z-]+) ", listed[1]) if listed else []
        return [line for name in names if name != "help" for line in commands(*words, name)] or [" ".join(words)]

    assert [name for name in commands() if f"lean-agent {name}" not in "\n".join(manual_commands())] == []


@pytest.mark.parametrize("kind", [DeepSeek, OpenAI, Gemini, None])
def test_each_command_of_the_manual(home, hub, note, kind):
    """With no stand-in, the real Ollama answers."""
    maker = kind and kind()
    home.write(".env", hub.variables + (NO_OLLAMA + maker.variables if maker else ""))
    home.write("config.yaml", "speech: {language: en}\n")
    home.write("skills/tea/SKILL.md", "---\nname: tea\ndescription: Brewing tea\n---\nThree minutes")
    home.write("skills/.usage.json", json.dumps({"tea": {"created_by": "agent", "created_at": "2020-01-01T00:00:00Z"}}))
    process = home.process()
    (process["cwd"] / "note.ogg").write_bytes(note.read_bytes())
    (process["cwd"] / ".lean-agent").symlink_to(home.path)

    for command in manual_commands():
        line = command.replace("deepseek", maker.name if maker else "ollama")
        done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, check=False, **process)
        assert done.returncode == 0 and "not set up" not in done.stderr, (line, done.stderr)
        if maker and " chat " in line:
            assert done.stdout == ANSWER + "\n" and "Asking again" not in done.stderr, line
        elif line.startswith("weekly-checkup"):
            assert "problem" not in done.stdout
        else:
            assert done.stdout.strip(), line
    assert (process["cwd"] / "answer.wav").read_bytes().startswith(b"RIFF")
