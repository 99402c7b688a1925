# dist puts these steps before its build. It takes flags from the environment alone, and not from .cargo/dist.toml.
- name: Link statically
  if: runner.os == 'Linux'
  run: echo 'RUSTFLAGS=-Ctarget-feature=+crt-static -Clink-arg=-Wl,-z,pack-relative-relocs' >>"$GITHUB_ENV"
- name: Gather the licences
  shell: bash
  run: scripts/licenses
