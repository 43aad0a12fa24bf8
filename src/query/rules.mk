# Each ops/NAME.c defines `query_NAME`. This lists them, so that adding one takes no edit elsewhere.

QUERY_LIST := $(BUILD)/generated/queries.inc
GENERATED += $(QUERY_LIST)

$(QUERY_LIST): always
	@$(call list_names,QUERY,src/query/ops)

$(BUILD)/src/query/query.o: $(QUERY_LIST)
