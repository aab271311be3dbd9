# Fails a pull request that makes an assignor worse. Copy this to .github/workflows/, set the
# repository variable ASSIGNBENCH_REPOSITORY to the OWNER/NAME that you get assignbench from, and
# change `env` to suit your project.
name: Assignor gate
on: pull_request
permissions:
  contents: read
env:
  CONFIG: new/assignbench.yaml
  BUILD: make # It runs in old/, which is the base branch, and in new/.
  OLD: old/serve # These two commands speak the assignor protocol.
  NEW: new/serve
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {repository: "${{ vars.ASSIGNBENCH_REPOSITORY }}", path: tool}
      - uses: actions/checkout@v4
        with: {path: new, fetch-depth: 2}
      - name: Build assignbench
        run: tool/scripts/build
      # GitHub checks out the merge with the base branch, so the sides differ by this change alone.
      - name: Build both sides
        run: |
          git -C new worktree add --detach ../old HEAD^1
          for side in old new; do (cd "$side" && bash -ec "$BUILD"); done
      - name: Gate
        run: tool/build/assignbench gate "$CONFIG" --old "$OLD" --new "$NEW" -o out/gate
      - name: Summarise
        if: always()
        run: if [ -f out/gate/comparison.md ]; then cat out/gate/comparison.md >>"$GITHUB_STEP_SUMMARY"; fi
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: gate, path: out/gate}
