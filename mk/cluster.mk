# The cluster's tests and benchmark. See docs/deployment.md. They need micromamba, and Debian or Ubuntu for Prometheus.

PROGRAMS := build/programs
PADDLEOCR_VENV := .venv-paddleocr
CONDA_PROGRAMS := postgresql=18 seaweedfs=4.18 kubernetes-server=1.34 kubernetes-client=1.34 etcd grpcurl docker-compose
# apt with its lists in our folder, so that it needs no root. conda-forge's Prometheus lacks promtool.
APT := apt-get -qq -o Dir::State::Lists=$(abspath $(PROGRAMS))/apt -o Dir::Cache=$(abspath $(PROGRAMS))/apt \
	-o Debug::NoLocking=1 -o APT::Sandbox::User=$(shell id -un)

.PHONY: cluster-programs test-cluster benchmark-cluster migration

$(PROGRAMS)/installed:
	rm -rf $(PROGRAMS)
	micromamba create --quiet --yes --prefix $(abspath $(PROGRAMS)) --override-channels -c conda-forge $(CONDA_PROGRAMS)
	mkdir -p $(PROGRAMS)/apt/partial
	cd $(PROGRAMS)/apt && $(APT) update && $(APT) download '?exact-name(prometheus)|?exact-name(promtool)'
	for package in $(PROGRAMS)/apt/*.deb; do dpkg-deb --extract $$package $(PROGRAMS)/apt/root; done
	mv $(PROGRAMS)/apt/root/usr/bin/* $(PROGRAMS)/bin/
	rm -r $(PROGRAMS)/apt
	touch $@

$(PADDLEOCR_VENV)/installed: deploy/install.sh deploy/constraints/paddleocr.txt constraints.txt pyproject.toml | .venv/installed
	PYTHON=$(BIN)/python deploy/install.sh paddleocr $(PADDLEOCR_VENV) --editable
	touch $@

cluster-programs: $(PROGRAMS)/installed $(PADDLEOCR_VENV)/installed .venv-triton/installed

test-cluster: setup cluster-programs
	$(BIN)/pytest tests/cluster

benchmark-cluster: setup $(PROGRAMS)/installed
	$(BIN)/python -m benchmarks.many_jobs
	$(BIN)/python -m benchmarks.sizing

migration: setup
	$(BIN)/python -m ktrans.orchestrator.database.draft_migration "$(ABOUT)"
	$(BIN)/ruff format services/ktrans/orchestrator/database/migrations
