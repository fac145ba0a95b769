name: clport
description: Checks OpenCL kernels for what will break on other people's devices. Needs an Ubuntu 24.04 runner.

inputs:
  paths:
    description: Project files, folders, kernels or cases, on one line or several. By default clport.toml, or else all.
    default: ''
  devices:
    description: Device selectors. The drivers pocl, rusticl and oclgrind are installed when they are named.
    default: pocl
  options:
    description: More arguments for clport check, quoted as in a shell. Nothing in them is expanded.
    default: ''
  fail-on-skip:
    description: With 'true', a kernel that no stage checks, or a case that runs nowhere, fails the job.
    default: 'false'
  artifact:
    description: The name of the upload, which must differ between the jobs of one run. Empty uploads nothing.
    default: clport
  setup-only:
    description: With 'true', clport is put on the PATH and nothing is checked.
    default: 'false'

outputs:
  results:
    description: The results file.
    value: ${{ steps.check.outputs.results }}
  report:
    description: The HTML report.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: name
      name: Name this build of clport
      shell: bash
      run: '"$GITHUB_ACTION_PATH/name"'

    - id: cache
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.name.outputs.key }}
        path: ${{ steps.name.outputs.prefix }}

    - name: Install clport and the drivers
      shell: bash
      run: '"$GITHUB_ACTION_PATH/setup"'
      env:
        CLPORT_PREFIX: ${{ steps.name.outputs.prefix }}
        INPUT_DEVICES: ${{ inputs.devices }}

    # Saved before the check, so that a failed check does not cost the next run a build.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.name.outputs.key }}
        path: ${{ steps.name.outputs.prefix }}

    - id: check
      name: Check the kernels
      if: inputs.setup-only != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/check"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_DEVICES: ${{ inputs.devices }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_FAIL_ON_SKIP: ${{ inputs.fail-on-skip }}

    - if: always() && steps.check.outputs.folder != '' && inputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.check.outputs.folder }}
