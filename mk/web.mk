# The review studio. See docs/studio.md.

PAGE := services/ktrans/gateway/page
NPM := npm --prefix web

.PHONY: page test-web lint-web benchmark-studio chromium katex

web/node_modules/installed: web/package-lock.json
	$(NPM) ci --no-audit --no-fund
	touch $@

web/src/schema.d.ts: .venv/installed web/node_modules/installed $(wildcard services/ktrans/contracts/*.py services/ktrans/gateway/*.py services/ktrans/gateway/routes/*.py)
	$(BIN)/python -m ktrans.gateway.describe > web/openapi.json
	$(NPM) run --silent types

page: web/node_modules/installed
	$(NPM) run --silent build

# The built page is committed, so this also checks that it is the build of web/.
lint-web: web/src/schema.d.ts
	$(NPM) run --silent check
	$(NPM) run --silent build -- --outDir ../build/page --logLevel error
	diff -rq build/page $(PAGE) || { echo 'The built page is out of date: run make page.'; exit 1; }

chromium:
	@command -v "$${CHROMIUM:-chromium}" > /dev/null || { apt-get update -qq && apt-get install -y -qq chromium; } || \
		{ echo 'Install Chromium, or name a browser in CHROMIUM.'; exit 1; }

katex:
	@test -d /usr/share/javascript/katex || { apt-get update -qq && apt-get install -y -qq libjs-katex; } || \
		{ echo 'Install the package libjs-katex.'; exit 1; }

test-web: setup chromium katex
	$(BIN)/pytest tests/web tests/training/slides

benchmark-studio: setup chromium
	$(BIN)/python -m benchmarks.studio
