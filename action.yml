name: hermes-lean
description: Fails when an agent's fixed cost grows past its baseline, or its config is damaged
inputs:
  tool:
    description: prompt-size, weekly-checkup, toolsets-sync, skill-audit or log-inspect
    default: prompt-size
  args:
    description: Its arguments, split as a shell splits them, but not expanded
    default: ""
runs:
  using: composite
  steps:
    # A pull request's cache serves only that pull request, so a release's own archive comes first.
    - id: download
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
      run: |
        cd "$(mktemp -d)"
        archive="*-$(uname -m)-$(uname | tr '[:upper:]' '[:lower:]').tar.gz"
        if [ -n "$TAG" ] && gh release download "$TAG" --repo "$REPOSITORY" --pattern "$archive*"; then
          shasum -a 256 --check ./*.sha256
          mkdir -p "$RUNNER_TEMP/hermes-lean"
          tar -xzf ./*.tar.gz --strip-components 1 -C "$RUNNER_TEMP/hermes-lean"
        else
          cd "$GITHUB_ACTION_PATH"
          echo "key=$(find Cargo.lock bins shared -type f | sort | xargs cat | cksum | cut -d' ' -f1)" >> "$GITHUB_OUTPUT"
        fi
    - id: cache
      if: steps.download.outputs.key
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/hermes-lean
        key: hermes-lean-${{ runner.os }}-${{ runner.arch }}-${{ steps.download.outputs.key }}
    - if: steps.download.outputs.key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/hermes-lean"
    # Before the gate, since a job that fails saves nothing at its end.
    - if: steps.download.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/hermes-lean
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        TOOL: ${{ inputs.tool }}
        ARGS: ${{ inputs.args }}
      run: |
        export PATH="$RUNNER_TEMP/hermes-lean/bin:$PATH"
        arguments=()
        is_command=false
        while IFS= read -r -d '' word; do
          if [ "$word" = -- ]; then is_command=true; fi
          # The second run has it anyway, and the first must not fail.
          if [ "$word" != --gate ] || "$is_command"; then arguments+=("$word"); fi
        done < <(xargs -r printf '%s\0' <<< "$ARGS")
        "$TOOL" --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY"
        "$TOOL" --format github --gate "${arguments[@]}"
