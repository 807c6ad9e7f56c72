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
    - id: tools
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "key=$(find Cargo.lock bins shared -type f | sort | xargs cat | cksum | cut -d' ' -f1)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/hermes-lean
        key: hermes-lean-${{ runner.os }}-${{ runner.arch }}-${{ steps.tools.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/hermes-lean"
    - shell: bash
      env:
        TOOL: ${{ inputs.tool }}
        ARGS: ${{ inputs.args }}
      run: |
        export PATH="$RUNNER_TEMP/hermes-lean/bin:$PATH"
        arguments=()
        while IFS= read -r -d '' word; do arguments+=("$word"); done < <(xargs -r printf '%s\0' <<< "$ARGS")
        "$TOOL" --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY"
        "$TOOL" --format github --gate "${arguments[@]}"
