# make npm builds the package's tarball: lib/ as it is, the WebAssembly module, and generated types.

NPM_NEEDS := bin/clang:clang bin/wasm-ld:lld bin/wasm-opt:binaryen deb/wasi-libc:wasi-libc \
	deb/libclang-rt-dev-wasm32:libclang-rt-dev-wasm32 bin/node:nodejs bin/npm:npm
NPM_FOLDER := build/npm
NPM_TARBALL := build/gridsweep-$(VERSION).tgz

# The linker drops what the document's reader and writer do not use of src/format.
WASM_SOURCES := $(call sources,src/core src/query src/js/wasm) src/codec/cbor_decode.c src/codec/cbor_write.c \
	$(addprefix src/support/,arena.c base64.c buffer.c json_writer.c number.c problem.c utf8.c) \
	$(shell grep -LE '<(zlib|zstd|png|expat|zip|errno)\.h>' $(wildcard src/format/*.c))
WASM_OBJECTS := $(WASM_SOURCES:%.c=build/wasm/%.o)
WASM_CLANG := clang --target=wasm32-wasi --sysroot=/usr -mbulk-memory -mnontrapping-fptoint -msign-ext

# Where paths, moves and crowds spend their time. The rest is built for size, without the copies that
# forced inlining makes.
WASM_HOT := $(addprefix src/core/,path/jump% path/search.c path/queue.c path/smooth.c path/corners.c body/cast.c \
	body/move.c body/moves.c sweep/trace.c crowd/press.c crowd/cells.c crowd/pairs.c)
WASM_SMALL := -Oz -Dalways_inline=unused

.PHONY: npm
npm:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential $(NEEDS) $(NPM_NEEDS)
	@$(MAKE) $(PARALLEL) $(NPM_TARBALL)

# Of cJSON only the header is used, for the shape of its tree.
$(BUILD)/generated/cjson/cJSON.h:
	@mkdir -p $(@D) && ln -sf "$$($(PKG_CONFIG) --variable=includedir libcjson)/cjson/cJSON.h" $@

build/wasm/%.o: %.c $(BUILD)/generated/queries.inc | $(BUILD)/generated/cjson/cJSON.h
	@mkdir -p $(@D) && echo "WASM $<"
	@$(WASM_CLANG) $(LANGUAGE) $(WARNINGS) -Wconversion -fno-math-errno \
		$(if $(filter $(WASM_HOT),$<),-Os,$(WASM_SMALL)) -flto -MMD -MP -c $< -o $@

# JavaScript is the caller of its exports, and the linter reads it as native code.
build/wasm/src/js/wasm/module.o tidy/src/js/wasm/%: WARNINGS += -Wno-missing-prototypes -Wno-unknown-attributes

# Pointers stay below 2^31, where JavaScript reads them as they are. With the stack first, its
# overflow traps and spoils nothing.
build/wasm/gridsweep.wasm: $(WASM_OBJECTS)
	@echo "LD $@"
	@$(WASM_CLANG) -nostartfiles $^ -o $@ \
		-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=1048576,--max-memory=2147483648
	@wasm-opt -Oz --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext $@ -o $@

$(BUILD)/print_schemas: $(BUILD)/src/js/generate/print_schemas.o $(BUILD)/libservice.a $(BUILD)/libgridsweep.a
	@$(LINK) $^ $(LIBS) -o $@

$(NPM_TARBALL): build/wasm/gridsweep.wasm $(BUILD)/print_schemas docs/javascript.md \
		$(wildcard src/js/package.json src/js/lib/* src/js/generate/*.mjs)
	@rm -rf $(NPM_FOLDER) && mkdir -p $(NPM_FOLDER)
	@cp -r src/js/lib $(NPM_FOLDER) && cp $< $(NPM_FOLDER)/lib && cp docs/javascript.md $(NPM_FOLDER)/README.md
	@sed 's/"0.0.0"/"$(VERSION)"/' src/js/package.json > $(NPM_FOLDER)/package.json
	@$(BUILD)/print_schemas > build/wasm/schemas.json
	@node src/js/generate/types.mjs build/wasm/schemas.json $(NPM_FOLDER)/lib
	@cd $(NPM_FOLDER) && npm pack --silent --pack-destination ..

-include $(wildcard $(WASM_OBJECTS:.o=.d))
