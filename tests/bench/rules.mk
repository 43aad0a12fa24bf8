# Each bench_*.c is one program, linked with the other C files here. ONLY selects as for tests.

BENCH_NEEDS := libtcod:libtcod-dev bin/nginx:nginx-light bin/wrk:wrk bin/g++:g++ deb/librecast-dev:librecast-dev
BENCH_MAINS := $(sort $(wildcard tests/bench/bench_*.c))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(BENCH_MAINS))
BENCH_CHOSEN := $(call chosen,$(BENCH_PROGRAMS))

.PHONY: bench bench-programs
bench:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential $(NEEDS) $(TEST_NEEDS) $(BENCH_NEEDS)
	@$(MAKE) $(PARALLEL) bench-programs
	@echo "Maps: $(or $(MAPS),generated stand-ins; MAPS=dir uses real ones)"
	@$(TEST_ENV) bash tests/bench/run.sh $(BENCH_CHOSEN)

bench-programs: $(BENCH_CHOSEN) $(if $(wildcard src/daemon/main.c),$(BUILD)/gridsweepd)

$(BUILD)/libbench.a: $(call objects,$(filter-out $(BENCH_MAINS),$(wildcard tests/bench/*.c)))

$(BENCH_PROGRAMS): %: %.o $(BUILD)/libbench.a $(TEST_ARCHIVES)
	@$(LINK) $^ $(TEST_LIBS) -ltcod $(PEER_LIBS) -o $@

# DetourCrowd is C++, and only this program links it.
$(BUILD)/tests/bench/bench_crowd: $(BUILD)/tests/bench/detour_peer.o
$(BUILD)/tests/bench/bench_crowd: PEER_LIBS := -lDetourCrowd -lDetour -lstdc++

$(BUILD)/tests/bench/%.o: tests/bench/%.cpp
	@mkdir -p $(@D) && echo "CXX $<"
	@$(CXX) -std=c++11 -Wall -Wextra -O2 -Iinclude -Itests -MMD -MP -c $< -o $@
