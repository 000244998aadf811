# Builds the bundle on each system and tries it. A tag such as v0.2.0 also drafts a release that holds the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-2022, name: windows-x64 }
          - { runner: macos-15, name: macos-arm64 }
          # A Linux bundle needs the glibc that built it, or a later one.
          - { runner: ubuntu-24.04, name: linux-x64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: pareto-planner-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python launch.py test
      - run: python launch.py bundle
      # An artifact keeps neither links nor the right to run, so each bundle is packed first.
      - name: Pack
        working-directory: dist
        run: |
          case $RUNNER_OS in
            Windows) 7z a "$ARCHIVE.zip" pareto-planner ;;
            macOS) ditto -c -k --keepParent "Pareto Planner.app" "$ARCHIVE.zip" ;;
            Linux) tar -czf "$ARCHIVE.tar.gz" pareto-planner ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: dist/${{ env.ARCHIVE }}.*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "Pareto Planner $GITHUB_REF_NAME" pareto-planner-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
