# make        builds the daemon and the library, and installs nothing
# make run    serves the demo maps
# make test   runs the tests
# make bench  measures, beside peers
# make npm    builds the npm package
# The last four first install any Debian packages that are missing.
#
# SANITIZE=address or thread builds apart with sanitizers, and WERROR=1 makes warnings errors.
# CHECKED=1 builds apart with assertions on, as tests and sanitizers always do.
# MAPS=dir gives test and bench real maps. Each part may add to the build in a rules.mk of its own.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

VERSION := $(shell sed -n 's/^\#define GS_VERSION "\(.*\)"/\1/p' include/gridsweep/base.h)
SONAME := libgridsweep.so.0
CHECKED ?= $(SANITIZE)
BUILD ?= build$(if $(CHECKED),/$(or $(SANITIZE),checked))
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

# What the build needs, each as pkg-config-name:debian-package. See config/build/packages.sh.
NEEDS := libmicrohttpd:libmicrohttpd-dev libcjson:libcjson-dev inih:libinih-dev
PACKAGES := sh config/build/packages.sh
modules = $(foreach need,$(filter-out bin/% deb/%,$(1)),$(firstword $(subst :, ,$(need))))
# A make of its own, so that it sees the packages just installed.
PARALLEL := $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(shell nproc))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	$(if $(WERROR),-Werror)
STRICT := -Wconversion -Wformat=2
SANITIZER_address := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
SANITIZER_thread := -fsanitize=thread
SANITIZER := $(if $(SANITIZE),$(SANITIZER_$(SANITIZE)) -O1 -fno-omit-frame-pointer)
# Fused multiply-add would make answers differ between processors.
LANGUAGE = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/generated -ffp-contract=off
DEPENDENCY_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(call modules,$(NEEDS))))
LIBS = $(shell $(PKG_CONFIG) --libs $(call modules,$(NEEDS))) -lm -pthread
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -ftree-vectorize -fno-math-errno \
	$(if $(CHECKED),-DGS_CHECKED) $(SANITIZER) -MMD -MP
LINK = $(CC) $(CFLAGS) $(SANITIZER) -Wl,-z,relro,-z,now $(LDFLAGS)

sources = $(sort $(shell find $(1) -name '*.c' -not -path '*/node_modules/*'))
# Writes MACRO(NAME) for each NAME.c of a folder into the target, whose time changes only with that.
list_names = mkdir -p $(@D) && printf '$(1)(%s)\n' $(basename $(notdir $(call sources,$(2)))) > $@.new \
	&& if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
CORE_OBJECTS := $(call objects,$(call sources,src/core))
SERVICE_OBJECTS := $(call objects,$(filter-out src/core/% src/js/% src/daemon/main.c,$(call sources,src)))

-include $(wildcard src/*/rules.mk config/*/rules.mk)
include tests/rules.mk
-include $(wildcard tests/*/rules.mk)

.PHONY: always all library run clean check-packages
all: $(BUILD)/gridsweepd library
library: $(BUILD)/libgridsweep.a $(BUILD)/libgridsweep.so

check-packages:
	@$(PACKAGES) check bin/$(firstword $(CC)):build-essential $(NEEDS)

$(BUILD)/src/core/%.o: src/core/%.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(STRICT) -fPIC -fvisibility=hidden -fno-semantic-interposition -c $< -o $@

$(BUILD)/src/%.o: src/%.c | check-packages
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(STRICT) $(DEPENDENCY_CFLAGS) -fstack-protector-strong -pthread -c $< -o $@

$(BUILD)/libgridsweep.a: $(CORE_OBJECTS)
$(BUILD)/libservice.a: $(SERVICE_OBJECTS)
$(BUILD)/%.a:
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libgridsweep.so: $(CORE_OBJECTS)
	@echo "LD $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) $^ -lm -o $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/gridsweepd: $(BUILD)/src/daemon/main.o $(BUILD)/libservice.a $(BUILD)/libgridsweep.a
	@echo "LD $@"
	@$(LINK) $^ $(LIBS) -o $@

LISTEN ?= $(or $(GRIDSWEEP_LISTEN),127.0.0.1:8080)
DATA_DIR ?= $(or $(GRIDSWEEP_DATA_DIR),data)
run:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential bin/curl:curl $(NEEDS)
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd
	@printf '\nTry:  curl "http://%s/v1/maps/demo/sweep?from=500,200&to=900,500"\n\n' '$(LISTEN)'
	@exec $(BUILD)/gridsweepd --listen '$(LISTEN)' --maps config/maps --data-dir '$(DATA_DIR)'

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
