# Copy to .gitlab-ci.yml, and set GRADER_REPOSITORY to where you keep the grader.
variables:
  GRADER_REPOSITORY: https://gitlab.com/OWNER/grader.git

default:
  # It has Rust, C, C++ and Python.
  image: rust:1

install:
  stage: build
  script: cargo install --locked --git "$GRADER_REPOSITORY" --root .grader
  cache:
    key: grader
    paths: [.grader]
  artifacts:
    paths: [.grader/bin/grader]

regen:
  script: .grader/bin/grader regen --check

verify:
  script: .grader/bin/grader verify

# Without a submissions folder, delete this job and `grade`: they fail when there is nothing to grade.
shard:
  # Raise it for a large class.
  parallel: 2
  script: .grader/bin/grader grade --exit-zero --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shard-*.json]

grade:
  needs: [install, shard]
  # After a failure too: it reports the rest, or names the shard that is missing.
  when: always
  script: .grader/bin/grader merge shard-*.json --junit junit.xml --csv grades.csv
  artifacts:
    when: always
    paths: [grades.csv]
    reports:
      junit: junit.xml
