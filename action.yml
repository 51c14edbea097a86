name: pullbook
description: Build a static site of pull requests and upload it for GitHub Pages.
branding:
  icon: book-open
  color: blue

inputs:
  dumps:
    description: A folder or file of dumps in the checkout. Without `fetch`, the default is `dumps`.
  fetch:
    description: Repositories to fetch from GitHub, as OWNER/REPO, separated by spaces or lines.
  since:
    description: Fetch only items updated on or after this date, such as 2025-01-31.
  full:
    description: Fetch unchanged items too, for new references and reactions.
    default: "false"
  attachments:
    description: Also fetch images and files uploaded to GitHub.
    default: "false"
  backup:
    description: Keep a copy of the fetched dumps in a draft release. The job needs write access to contents.
    default: "true"
  token:
    description: The token for fetching.
    default: ${{ github.token }}
  git:
    description: Clones with full history and tags, one a line, as CLONE or OWNER/REPO=CLONE. `.` is the checkout.
  title:
    description: The title of the site.
  base-url:
    description: The address of the site, as actions/configure-pages gives it.
  strict:
    description: Fail if the build has a warning.
    default: "false"
  allow-private:
    description: Publish from or about a private repository, though a Pages site is public.
    default: "false"
  upload:
    description: Upload the site as the Pages artifact.
    default: "true"

outputs:
  site:
    description: The folder that holds the built site.
    value: ${{ steps.prepare.outputs.folder }}/site

runs:
  using: composite
  steps:
    - name: Check the inputs
      id: prepare
      shell: bash
      env:
        FETCH: ${{ inputs.fetch }}
        SINCE: ${{ inputs.since }}
        FULL: ${{ inputs.full }}
        ATTACHMENTS: ${{ inputs.attachments }}
        BACKUP: ${{ inputs.backup }}
        STRICT: ${{ inputs.strict }}
        UPLOAD: ${{ inputs.upload }}
        ALLOW_PRIVATE: ${{ inputs.allow-private }}
        IS_PRIVATE: ${{ github.event.repository.private }}
      run: |
        for value in "$FULL" "$ATTACHMENTS" "$BACKUP" "$STRICT" "$UPLOAD" "$ALLOW_PRIVATE"; do
          if [ "$value" != true ] && [ "$value" != false ]; then
            echo "::error::Set full, attachments, backup, strict, upload and allow-private to true or false."
            exit 1
          fi
        done
        if [ "$IS_PRIVATE" != false ] && [ "$ALLOW_PRIVATE" != true ]; then
          echo "::error::This repository is not known to be public, and a Pages site is. To publish it anyway, set allow-private: true."
          exit 1
        fi
        # Each choice of what to fetch has its own cache, so what is no longer asked for leaves the site.
        choice=$(printf '%s\n' "" "$FETCH" "$SINCE" "$ATTACHMENTS" | tr -s '[:space:]' '\n' | sort -u | cksum)
        echo "cache=pullbook-1-${choice%% *}-" >> "$GITHUB_OUTPUT"
        echo "run=$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT-$RANDOM" >> "$GITHUB_OUTPUT"
        echo "folder=$RUNNER_TEMP/pullbook" >> "$GITHUB_OUTPUT"
        # An earlier use of the Action in this job may have left other repositories here.
        rm -rf "$RUNNER_TEMP/pullbook/fetched" "$RUNNER_TEMP/pullbook/site"
        mkdir -p "$RUNNER_TEMP/pullbook/fetched" "$RUNNER_TEMP/pullbook/cache"

    - name: Set up Python
      id: python
      continue-on-error: true # it has no build for some runners, whose own Python may do
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install pullbook
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
      run: |
        # That Python finds its library by itself only where the tool cache is at its usual place.
        libraries="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        is_usable='import ssl, sqlite3, sys; sys.exit(sys.version_info < (3, 11))'
        if [ -n "$PYTHON" ] && LD_LIBRARY_PATH="$libraries" "$PYTHON" -I -c "$is_usable"; then
          export LD_LIBRARY_PATH="$libraries"
        elif python3 -I -c "$is_usable"; then
          PYTHON=python3
        else
          echo "::error::No Python starts here. Install Python 3.11 or later as python3, in an earlier step."
          exit 1
        fi
        "$PYTHON" -I -m venv --clear "$FOLDER/venv"
        bin="$FOLDER/venv/bin"
        if [ "$RUNNER_OS" = Windows ]; then bin="$FOLDER/venv/Scripts"; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        echo "program=$bin/pullbook" >> "$GITHUB_OUTPUT"
        echo "python=$bin/python" >> "$GITHUB_OUTPUT"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - name: Restore dumps and cache
      id: restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.prepare.outputs.folder }}/fetched
          ${{ steps.prepare.outputs.folder }}/cache
        key: ${{ steps.prepare.outputs.cache }}${{ steps.prepare.outputs.run }}
        restore-keys: ${{ steps.prepare.outputs.cache }}

    - name: Restore dumps from the backup
      id: backup
      if: inputs.fetch != '' && inputs.backup == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        GH_TOKEN: ${{ github.token }}
        PREFIX: ${{ steps.prepare.outputs.cache }}
      run: |
        "$PYTHON" -P -m pullbook.fetch.action restore "$FOLDER/fetched" "$PREFIX" 2>&1 | tee "$FOLDER/fetch.log"

    - name: Fetch
      id: fetch
      if: inputs.fetch != ''
      shell: bash
      env:
        PULLBOOK: ${{ steps.install.outputs.program }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        GH_TOKEN: ${{ inputs.token }}
        FETCH: ${{ inputs.fetch }}
        SINCE: ${{ inputs.since }}
        FULL: ${{ inputs.full }}
        ATTACHMENTS: ${{ inputs.attachments }}
        ALLOW_PRIVATE: ${{ inputs.allow-private }}
      run: |
        flags=(--output "$FOLDER/fetched" --pause-on-quota)
        if [ -n "$SINCE" ]; then flags+=("--since=$SINCE"); fi
        if [ "$FULL" = true ]; then flags+=(--full); fi
        if [ "$ATTACHMENTS" = true ]; then flags+=(--attachments); fi
        # Refused here already, as pull requests from forks can read the cache.
        if [ "$ALLOW_PRIVATE" != true ]; then flags+=(--refuse-private); fi
        set -f  # the list is split into words, and a * stays a *
        status=0
        "$PULLBOOK" fetch "${flags[@]}" -- $FETCH 2>&1 | tee -a "$FOLDER/fetch.log" || status=$?
        # 75: the quota ran out before each repository had been fetched once to its end.
        if [ "$status" = 75 ]; then echo "is-part=true" >> "$GITHUB_OUTPUT"; else exit "$status"; fi

    - name: Add the pull requests' commits to the clones
      if: inputs.git != ''
      shell: bash
      env:
        CLONES: ${{ inputs.git }}
        SERVER: ${{ github.server_url }}
        TOKEN: ${{ inputs.token }}
      run: |
        # The token goes to this server alone. An empty value drops the header that a checkout may have left.
        secret=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
        key="http.$SERVER/.extraheader"
        count=${GIT_CONFIG_COUNT:-0}
        export "GIT_CONFIG_KEY_$count=$key" "GIT_CONFIG_VALUE_$count=" GIT_CONFIG_COUNT=$((count + 2))
        export "GIT_CONFIG_KEY_$((count + 1))=$key" "GIT_CONFIG_VALUE_$((count + 1))=Authorization: basic $secret"
        export GIT_TERMINAL_PROMPT=0
        while read -r clone; do
          if [[ "$clone" =~ ^[A-Za-z0-9_-]+/[A-Za-z0-9._-]+=(.*)$ ]]; then clone=${BASH_REMATCH[1]}; fi
          if [ -z "$clone" ]; then continue; fi
          if [[ "$(git -C "$clone" config remote.origin.url || true)" != "$SERVER"/* ]]; then continue; fi
          # The flags keep what tells which branches and tags came from GitHub.
          git -C "$clone" fetch --quiet --no-tags --no-write-fetch-head --no-auto-gc --no-recurse-submodules \
            origin '+refs/pull/*/head:refs/pull/*/head' < /dev/null \
            || echo "::warning::Could not fetch refs/pull into $clone, so open and rejected pull requests may have no diff."
        done <<< "$CLONES"

    - name: Build
      shell: bash
      env:
        PULLBOOK: ${{ steps.install.outputs.program }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        DUMPS: ${{ inputs.dumps }}
        FETCH: ${{ inputs.fetch }}
        CLONES: ${{ inputs.git }}
        TITLE: ${{ inputs.title }}
        BASE_URL: ${{ inputs.base-url }}
        STRICT: ${{ inputs.strict }}
        ALLOW_PRIVATE: ${{ inputs.allow-private }}
        IS_PRIVATE: ${{ github.event.repository.private }}
      run: |
        flags=(--output "$FOLDER/site" --cache-dir "$FOLDER/cache")
        if [ -n "$TITLE" ]; then flags+=("--title=$TITLE"); fi
        if [ -n "$BASE_URL" ]; then flags+=("--base-url=$BASE_URL"); fi
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        if [ "$ALLOW_PRIVATE" = true ]; then flags+=(--allow-private); else flags+=(--refuse-private); fi
        while read -r clone; do
          if [ -n "$clone" ]; then flags+=("--git=$clone"); fi
        done <<< "$CLONES"
        # Anyone can read a public repository's runs, though its site may be published out of sight.
        if [ "$ALLOW_PRIVATE" != true ] || [ "$IS_PRIVATE" = true ]; then
          flags+=(--job-summary "$FOLDER/week.md")
        fi
        paths=()
        if [ -n "$FETCH" ]; then paths+=("$FOLDER/fetched"); fi
        if [ -n "$DUMPS" ] || [ -z "$FETCH" ]; then paths+=("${DUMPS:-dumps}"); fi
        "$PULLBOOK" build "${flags[@]}" -- "${paths[@]}" 2>&1 >/dev/null | tee "$FOLDER/build.log"

    - name: Check that a part replaces no fuller site
      if: steps.fetch.outputs.is-part == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        BASE_URL: ${{ inputs.base-url }}
      run: |
        "$PYTHON" -P -m pullbook.fetch.action check-part -- "$FOLDER/fetched" "$FOLDER/site" "$BASE_URL" 2>&1 \
          | tee -a "$FOLDER/build.log"

    # Also after a failure or a cancellation: the next run goes on from here.
    - name: Save dumps and cache
      if: always() && steps.restore.outcome == 'success'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.prepare.outputs.folder }}/fetched
          ${{ steps.prepare.outputs.folder }}/cache
        key: ${{ steps.prepare.outputs.cache }}${{ steps.prepare.outputs.run }}

    - name: Back up the dumps
      if: always() && steps.backup.outcome == 'success'
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
        GH_TOKEN: ${{ github.token }}
        PREFIX: ${{ steps.prepare.outputs.cache }}
        RUN: ${{ steps.prepare.outputs.run }}
      run: |
        "$PYTHON" -P -m pullbook.fetch.action back-up "$FOLDER/fetched" "$PREFIX" "$RUN" 2>&1 \
          | tee -a "$FOLDER/fetch.log"

    - name: Write the job summary
      if: always() && steps.restore.outcome == 'success'
      shell: bash
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
      run: |
        if [ -f "$FOLDER/week.md" ]; then
          { cat "$FOLDER/week.md"; echo; } >> "$GITHUB_STEP_SUMMARY"
          rm "$FOLDER/week.md"
        fi
        for step in fetch build; do
          if [ -f "$FOLDER/$step.log" ]; then
            printf '### pullbook %s\n\n' "$step"
            # Indented as code, so that no name from a dump becomes markup.
            tail -n 100 "$FOLDER/$step.log" | sed -E 's/^::(warning|error)::/\1: /; s/^/    /'
            echo
            rm "$FOLDER/$step.log"
          fi
        done >> "$GITHUB_STEP_SUMMARY"

    - name: Upload the site
      if: inputs.upload == 'true'
      uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
      with:
        path: ${{ steps.prepare.outputs.folder }}/site
