# Embeds the viewer: each file becomes an array of bytes and a row of WEB_FILES, which
# src/api/routes/viewer.c turns into a route. A new file takes no edit elsewhere.

WEB_FILES := $(sort $(foreach kind,html css js svg,$(wildcard src/web/*.$(kind) src/web/*/*.$(kind))))
WEB_TABLE := $(BUILD)/generated/web_files.inc
GENERATED += $(WEB_TABLE)

# A folder's time changes when a file leaves it.
$(WEB_TABLE): config/build/embed.sh $(WEB_FILES) $(sort $(dir $(WEB_FILES)))
	@mkdir -p $(@D) && echo "EMBED src/web"
	@sh config/build/embed.sh src/web $(WEB_FILES:src/web/%=%) > $@

$(BUILD)/src/api/routes/viewer.o: $(WEB_TABLE)
