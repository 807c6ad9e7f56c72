#!/bin/bash
# Installs five Hermes releases, four other agents, two MCP servers, three small models and the test tools into target/live.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
live=$here/../../target/live
mkdir -p "$live/path"
cd "$live"

[[ -x tools/bin/uv ]] || { python3 -m venv tools && tools/bin/pip install --quiet uv; }
tools/bin/uv pip install --quiet --python tools/bin/python --requirement "$here/requirements.txt"

for release in 0.19.0 0.18.2 0.16.0; do
  [[ -x $release/bin/hermes ]] && continue
  tools/bin/uv venv --quiet --clear --python tools/bin/python "$release"
  tools/bin/uv pip install --quiet --compile-bytecode --python "$release/bin/python" \
    "hermes-agent[mcp]==$release" aiohttp python-telegram-bot==22.6
done

# Hermes's makers publish no package after 0.19.0. These are a third party's builds of a fork, so they are pinned,
# nothing of them is built, and they run only under offline.sh.
for release in 0.21.5 0.22.2; do
  [[ -x $release/bin/hermes ]] && continue
  tools/bin/uv venv --quiet --clear --python tools/bin/python "$release"
  tools/bin/uv pip install --quiet --compile-bytecode --only-binary :all: --python "$release/bin/python" \
    --requirement "$here/pinned/$release.txt"
done

# Only the source release has the skills.
if [[ ! -d hermes_agent-0.19.0/skills ]]; then
  tools/bin/pip download --quiet --no-deps --no-binary hermes-agent hermes-agent==0.19.0
  tar --extract --file hermes_agent-0.19.0.tar.gz
fi

[[ -d node_modules/js-tiktoken ]] || npm install --silent --ignore-scripts --prefix . \
  @modelcontextprotocol/server-filesystem@2026.8.31 @playwright/mcp@0.0.88 js-tiktoken@1

[[ -d agents/node_modules/openclaw ]] || npm install --silent --ignore-scripts --prefix agents \
  @openai/codex@0.177.4 @earendil-works/pi-coding-agent@1.12.0 opencode-ai@1.19.5 openclaw@2026.9.6

conda() { micromamba create --quiet --yes --channel conda-forge --prefix "$PWD/$1" "${@:2}"; }
[[ -x ollama/bin/ollama ]] || conda ollama 'ollama=0.24=cpu*'
[[ -x conda/bin/actionlint ]] || conda conda actionlint

# The tests have `local-models setup` install the engines, and have no network. So their packages are fetched here.
if [[ ! -d wheels ]]; then
  export CONDA_PKGS_DIRS=$PWD/packages
  for package in llama.cpp whisper.cpp ffmpeg; do
    conda "engines/$package" "$package"
  done
  conda engines/piper python=3.12 pip
  engines/piper/bin/python -m pip download --quiet --dest engines/wheels piper-tts
  engines/piper/bin/python -m pip install --quiet --root-user-action ignore engines/wheels/*
  mv engines/wheels wheels
fi

# Takes a folder, a place on Hugging Face, and the files there.
fetch() {
  mkdir -p "$1"
  for file in "${@:3}"; do
    [[ -f $1/$file ]] && continue
    curl --fail --silent --show-error --location --retry 3 --output "$1/part" "https://huggingface.co/$2/$file"
    mv "$1/part" "$1/$file"
  done
}
# The smallest chat model, which the tests import into Ollama.
fetch smol HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main \
  config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors
fetch voice rhasspy/piper-voices/resolve/main/en/en_US/ljspeech/medium en_US-ljspeech-medium.onnx{,.json}
for size in tiny base; do
  fetch "whisper/$size" "openai/whisper-$size/resolve/main" config.json preprocessor_config.json vocab.json model.safetensors
  tools/bin/python "$here/whisper_file.py" "whisper/$size" "whisper/ggml-$size.bin"
done

# Hermes's whole PATH. Without pip, npm, docker or systemctl on it, Hermes can change nothing on the machine.
for program in bash cat date dirname echo env git grep head id ls mkdir node ps rm sed sh sleep tail uname; do
  ln -sf "$(type -P "$program")" path/
done
