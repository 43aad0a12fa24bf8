# Tables of cases give only the members that matter to each.
$(BUILD)/tests/format/%.o tidy/tests/format/%: WARNINGS += -Wno-missing-field-initializers
