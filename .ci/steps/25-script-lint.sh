#!/usr/bin/env bash
sh config/build/packages.sh install bin/node:nodejs bin/npm:npm bin/flake8:flake8 bin/mypy:mypy
npm ci --prefix .ci/node --silent
PATH=$PWD/.ci/node/node_modules/.bin:$PATH

eslint --config .ci/node/eslint.config.mjs --no-error-on-unmatched-pattern \
    'docs/**/*.mjs' 'src/**/*.js' 'src/**/*.mjs' 'tests/**/*.mjs'

mapfile -t python_files < <(find config docs tests -name '*.py' -not -path '*/node_modules/*')
flake8 --max-line-length 100 "${python_files[@]}"
mapfile -t python_sources < <(printf '%s\n' "${python_files[@]}" | grep -v '^tests/')
mypy --strict --cache-dir build/mypy "${python_sources[@]}"
