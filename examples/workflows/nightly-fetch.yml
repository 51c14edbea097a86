# Fetches this repository's pull requests and issues every night, and publishes them.
# Save as .github/workflows/pullbook.yml, and set Settings > Pages > Source to "GitHub Actions".
name: Pull request site

on:
  schedule:
    - cron: "23 3 * * 1-6"
    - cron: "23 3 * * 0" # on Sundays, fetch everything: new references and reactions change no date
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  publish:
    name: Build and publish
    runs-on: ubuntu-latest
    permissions:
      contents: write # to back up the dumps in a draft release; with `backup: false`, read is enough
      issues: read # to fetch
      pull-requests: read # to fetch
      deployments: read # to name the environment of each deployment
      checks: read # to see whose checks have failed
      statuses: read # likewise
      pages: write # to deploy
      id-token: write # to prove where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      # For the history, which tells what shipped, and for pullbook.toml and the files that it names.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # every branch and tag, with all its commits
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0
      - uses: OWNER/pullbook@main # better: a commit's full SHA
        with:
          fetch: ${{ github.repository }}
          git: .
          full: ${{ github.event.schedule == '23 3 * * 0' }}
          base-url: ${{ steps.pages.outputs.base_url }}
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
