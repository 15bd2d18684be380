name: grader
description: Build the grader, put it on the PATH, and run it

inputs:
  arguments:
    description: >-
      The arguments for `grader`. They are split at white space, and patterns such as *.json are expanded.
      Quotes and other shell syntax have no effect. If this is empty, the action only installs the grader.
    default: grade
  working-directory:
    description: The folder to run the grader in
    default: .

runs:
  using: composite
  steps:
    # The cache key is computed here, because hashFiles() can read only the caller's checkout.
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs src problems submissions recipes -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "key=grader-$RUNNER_ARCH-$(getconf GNU_LIBC_VERSION | tr ' ' -)-${digest%% *}" >> "$GITHUB_OUTPUT"

    - id: built
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/grader
        key: ${{ steps.sources.outputs.key }}

    # Compile in the action's own folder, so that the caller's Cargo settings and toolchain do not apply.
    - if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --force --path . --root "$RUNNER_TEMP/grader"

    # Save the binary before grading. A failing submission fails the job, and a failed job saves no cache.
    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/grader
        key: ${{ steps.sources.outputs.key }}

    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        echo "$RUNNER_TEMP/grader/bin" >> "$GITHUB_PATH"
        # shellcheck disable=SC2086
        [[ -z $ARGUMENTS ]] || "$RUNNER_TEMP/grader/bin/grader" $ARGUMENTS
