# A tag such as v0.2.0 publishes the binaries, the playground and the extension as a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: jeton-${{ matrix.target }}
      TARGET: ${{ matrix.target }}
      # The C library is linked in, so that a binary needs neither a recent glibc nor Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: tests/install musl-tools
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo install --locked --path . --target "$TARGET" --root "$NAME" --no-track
      - name: A right algorithm must hold, and a wrong one must not
        run: |
          "$NAME/bin/jeton" check echo
          "$NAME/bin/jeton" check examples/mistakes/ricart-agrawala-no-tie-break.jeton && exit 1 || test $? = 1
      - run: cp -r README.md CHANGELOG.md LICENSE-* docs examples "$NAME" && tar --create --gzip --file "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: playground/build && cp target/playground/jeton.html .
      - run: npm ci --prefix editors && npm run --prefix editors package && cp editors/jeton.vsix .
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: |
            jeton.html
            jeton.vsix

  publish:
    needs: [binary, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum jeton* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
