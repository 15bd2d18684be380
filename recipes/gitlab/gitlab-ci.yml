# Checks the problems, and grades the submissions in shards.
# Copy this file to .gitlab-ci.yml, and set GRADER_REPOSITORY to your copy of the grader.
variables:
  GRADER_REPOSITORY: https://gitlab.com/OWNER/grader.git

default:
  # This image has Rust, C, C++ and Python.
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

# If you have no submissions folder, delete the `shard` and `grade` jobs. They fail when there is nothing to grade.
shard:
  # This is the number of shards. Raise it for a large class.
  parallel: 2
  script: .grader/bin/grader grade --exit-zero --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shard-*.json]

grade:
  needs: [install, shard]
  # Merge even if a shard fails. The merge then reports the finished work, or names the missing shard.
  when: always
  script: .grader/bin/grader merge shard-*.json --junit junit.xml --csv grades.csv
  artifacts:
    when: always
    paths: [grades.csv]
    reports:
      junit: junit.xml
