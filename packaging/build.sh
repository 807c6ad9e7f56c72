#!/bin/bash
# Builds the wheel and the release archive for this machine into dist/. Needs maturin, and on Linux also ziglang,
# which links against glibc 2.17: `pip install maturin ziglang`.
set -euo pipefail
cd "$(dirname "$0")/.."
rm -rf dist
portable=()
[[ $(uname) != Linux ]] || portable=(--zig --compatibility manylinux2014)
maturin build --release --out dist ${portable[@]+"${portable[@]}"}

cd dist
wheel=$(echo ./*.whl)
name=hermes-lean-$(cut -d- -f2 <<<"$wheel")-$(uname -m)-$(uname | tr '[:upper:]' '[:lower:]')
mkdir -p "$name"/share/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/hermes-lean}
python3 -m zipfile --extract "$wheel" unpacked
mv unpacked/*.data/scripts "$name/bin"
chmod 755 "$name"/bin/*
for path in "$name"/bin/*; do
  tool=${path##*/}
  "$path" --generate man >"$name/share/man/man1/$tool.1"
  "$path" --generate bash >"$name/share/bash-completion/completions/$tool"
  "$path" --generate zsh >"$name/share/zsh/site-functions/_$tool"
  "$path" --generate fish >"$name/share/fish/vendor_completions.d/$tool.fish"
done
cp -R ../README*.md ../LICENSE-* ../CHANGELOG.md ../docs ../cron ../baselines "$name/share/doc/hermes-lean"
tar -czf "$name.tar.gz" "$name"
rm -rf unpacked "$name"
# One for each, so that it can be checked with that file alone.
for file in *; do
  shasum -a 256 -- "$file" >"$file.sha256"
done
