# make test-cluster and make bench-cluster run on a throw-away PostgreSQL.

CLUSTER_NEEDS := deb/postgresql:postgresql bin/haproxy:haproxy
CLUSTER := $(BUILD)/tests/cluster
CLUSTER_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/cluster/test_*.c))
CLUSTER_TESTS := $(call chosen,$(patsubst %.c,$(BUILD)/%,$(wildcard tests/store/test_*.c)) $(CLUSTER_PROGRAMS))
WITH_POSTGRES = $(TEST_ENV) bash tests/cluster/postgres.sh with

# test_upgrade runs the first release beside this one. RELEASED_DAEMON= names one that is built.
RELEASE := 58e7c2e
RELEASED_DAEMON ?= $(if $(shell git cat-file -t $(RELEASE) 2>/dev/null),build/$(RELEASE)/build/gridsweepd)

build/$(RELEASE)/build/gridsweepd:
	@mkdir -p build/$(RELEASE) && git archive $(RELEASE) | tar -x -C build/$(RELEASE)
	@$(MAKE) -C build/$(RELEASE) BUILD=build SANITIZE= WERROR= build/gridsweepd

.PHONY: test-cluster bench-cluster cluster-packages
cluster-packages:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential $(NEEDS) $(TEST_NEEDS) $(CLUSTER_NEEDS)

test-cluster: cluster-packages
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd $(CLUSTER_TESTS) $(RELEASED_DAEMON)
	@TEST_RELEASED_DAEMON=$(RELEASED_DAEMON) $(WITH_POSTGRES) sh -ec '$(CLUSTER_TESTS:%=%;)'

bench-cluster: cluster-packages
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd $(CLUSTER)/bench_cluster
	@$(WITH_POSTGRES) bash tests/bench/run.sh $(CLUSTER)/bench_cluster

$(CLUSTER_PROGRAMS): %: %.o $(CLUSTER)/nodes.o $(CLUSTER)/relay.o $(TEST_ARCHIVES)
$(CLUSTER)/bench_cluster: $(call objects,tests/cluster/bench_cluster.c tests/cluster/relay.c tests/bench/bench.c tests/bench/load.c) $(TEST_ARCHIVES)
$(CLUSTER_PROGRAMS) $(CLUSTER)/bench_cluster:
	@$(LINK) $^ $(TEST_LIBS) -o $@
