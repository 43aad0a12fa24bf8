# Each routes/NAME.c defines `routes_NAME`. This lists them, so that adding one takes no edit
# elsewhere.

ROUTE_LIST := $(BUILD)/generated/routes.inc
GENERATED += $(ROUTE_LIST)

$(ROUTE_LIST): always
	@$(call list_names,ROUTES,src/api/routes)

$(BUILD)/src/api/router.o: $(ROUTE_LIST)
