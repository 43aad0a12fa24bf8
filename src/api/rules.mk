# Each queries/NAME.c defines `query_NAME` and each routes/NAME.c defines `routes_NAME`. This lists
# them for registry.c, so that adding one takes no edit elsewhere.

names_in = $(basename $(notdir $(sort $(wildcard $(1)/*.c))))
REGISTRY := $(BUILD)/generated/registry.inc
GENERATED += $(REGISTRY)

.PHONY: always
$(REGISTRY): always
	@mkdir -p $(@D)
	@{ printf 'QUERY(%s)\n' $(call names_in,src/api/queries); \
	   printf 'ROUTES(%s)\n' $(call names_in,src/api/routes); } > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/src/api/registry.o: $(REGISTRY)
