name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the version comes from git
      - uses: astral-sh/setup-uv@v7
      - run: uv run --locked --no-dev python -m tools.book build/book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/book
      - id: deployment
        uses: actions/deploy-pages@v5
