# Stores a result for each push on the branch assignbench-history, and charts them all. Copy this to
# .github/workflows/, set the repository variable ASSIGNBENCH_REPOSITORY to the OWNER/NAME that you
# get assignbench from, and change `env` to suit your project.
name: Assignor history
on:
  push:
    branches: [main]
permissions:
  contents: write
env:
  CONFIG: assignbench.yaml # It lists your assignors as mine/NAME.
  BUILD: make
  SERVE: ./serve # This command speaks the assignor protocol.
  BRANCH: assignbench-history
jobs:
  history:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {repository: "${{ vars.ASSIGNBENCH_REPOSITORY }}", path: tool}
      # trend needs every commit to put the results in order. This fetches every branch too.
      - uses: actions/checkout@v4
        with: {path: project, fetch-depth: 0}
      - name: Build assignbench
        run: tool/scripts/build
      - name: Measure this commit
        working-directory: project
        run: |
          bash -ec "$BUILD"
          ../tool/build/assignbench run "$CONFIG" --external "mine=$SERVE" --timing --no-charts \
            --label "$(git rev-parse --short=12 HEAD)" -o ../out/run
      # Running a commit again replaces its result. Another push's job may get there first.
      - name: Store the result
        working-directory: project
        run: |
          commit=$(git rev-parse --short=12 HEAD)
          git worktree add --detach ../history
          cd ../history
          if git show-ref --quiet --verify "refs/remotes/origin/$BRANCH"; then
            git switch --detach "origin/$BRANCH"
          else
            git switch --orphan "$BRANCH"
          fi
          mkdir -p "$commit"
          cp ../out/run/manifest.json ../out/run/runs.csv "$commit"
          git add "$commit"
          git config user.name assignbench
          git config user.email assignbench@users.noreply.github.com
          git commit --allow-empty -m "Measure $commit"
          for _ in 1 2 3 4 5; do
            git push origin "HEAD:refs/heads/$BRANCH" && exit
            git pull --rebase -X theirs origin "$BRANCH"
          done
          exit 1
      - name: Chart the history
        working-directory: project
        run: |
          ../tool/build/assignbench trend ../history/*/ -o ../out/trend >../out/trend.txt
          sed 's/^/    /' ../out/trend.txt >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with: {name: trend, path: out/trend}
