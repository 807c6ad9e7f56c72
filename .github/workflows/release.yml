name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - run: rustup default 1.100 && pip install 'maturin==1.*' 'ziglang==0.14.*'
      - run: packaging/build.sh
      - run: pip install dist/*.whl && prompt-size --gate --home docs/sample-home --baseline baselines/sample-home.json
      - name: End-to-end tests of the binaries that ship
        run: |
          mkdir shipped && tar -xzf dist/*.tar.gz -C shipped --strip-components 1
          LEAN_BIN="$PWD/shipped/bin" cargo test --locked --test e2e
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: {merge-multiple: true, path: dist}
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
