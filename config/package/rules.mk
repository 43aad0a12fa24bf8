# make install    installs under PREFIX, or for a package under DESTDIR; make uninstall undoes it
# make deb        builds a Debian package in $(BUILD)
# make dist       builds a source archive of the last commit there

PREFIX ?= /usr/local
SYSCONFDIR ?= $(if $(filter /usr,$(PREFIX)),,$(PREFIX))/etc
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
UNITDIR ?= $(PREFIX)/lib/systemd/system

CONFIG_FILE = $(DESTDIR)$(SYSCONFDIR)/gridsweep/gridsweepd.conf
MANUAL_FILE = $(DESTDIR)$(DATADIR)/man/man8/gridsweepd.8
PC_FILE = $(DESTDIR)$(LIBDIR)/pkgconfig/gridsweep.pc
HEADERS := $(wildcard include/gridsweep/*.h)
DEMO_MAPS := $(wildcard config/maps/*)
# Without this a program would not find the library in /usr/local/lib.
REFRESH_LOADER = $(if $(DESTDIR),,[ "$$(id -u)" -ne 0 ] || ! command -v ldconfig >/dev/null || ldconfig)

.PHONY: install uninstall deb dist install-build-packages
install-build-packages:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential $(NEEDS)

$(BUILD)/gridsweepd.8: $(BUILD)/gridsweepd
	@$< --print-manual > $@

install: all $(BUILD)/gridsweepd.8
	@install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(BUILD)/gridsweepd
	@install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libgridsweep.a $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libgridsweep.so'
	@install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/gridsweep' $(HEADERS)
	@install -D -m 644 -t '$(DESTDIR)$(DATADIR)/gridsweep/maps' $(DEMO_MAPS)
	@install -D -m 644 $(BUILD)/gridsweepd.8 '$(MANUAL_FILE)'
	@install -D -m 644 -t '$(DESTDIR)$(UNITDIR)' systemd/gridsweepd.socket
	@sed 's|/usr/bin/gridsweepd|$(BINDIR)/gridsweepd|; s| /etc/gridsweep/| $(SYSCONFDIR)/gridsweep/|' \
		systemd/gridsweepd.service | install -m 644 /dev/stdin '$(DESTDIR)$(UNITDIR)/gridsweepd.service'
	@sed $(foreach name,PREFIX LIBDIR INCLUDEDIR VERSION,-e 's|@$(name)@|$($(name))|') \
		config/package/gridsweep.pc.in | install -D -m 644 /dev/stdin '$(PC_FILE)'
	@[ -e '$(CONFIG_FILE)' ] || install -D -m 644 config/gridsweepd.conf '$(CONFIG_FILE)'
	@$(REFRESH_LOADER)
	@echo "Installed $(DESTDIR)$(BINDIR)/gridsweepd; its settings are in $(CONFIG_FILE)"

# A config file that has been edited stays, as do stored maps.
uninstall:
	@rm -f '$(DESTDIR)$(BINDIR)/gridsweepd' '$(MANUAL_FILE)' '$(PC_FILE)' \
		$(foreach file,libgridsweep.a libgridsweep.so $(SONAME),'$(DESTDIR)$(LIBDIR)/$(file)') \
		$(foreach file,$(HEADERS:include/%=%),'$(DESTDIR)$(INCLUDEDIR)/$(file)') \
		$(foreach file,$(DEMO_MAPS:config/%=%),'$(DESTDIR)$(DATADIR)/gridsweep/$(file)') \
		$(foreach kind,service socket,'$(DESTDIR)$(UNITDIR)/gridsweepd.$(kind)')
	@! cmp -s config/gridsweepd.conf '$(CONFIG_FILE)' || rm '$(CONFIG_FILE)'
	@rmdir '$(DESTDIR)$(INCLUDEDIR)/gridsweep' '$(DESTDIR)$(DATADIR)/gridsweep/maps' \
		'$(DESTDIR)$(DATADIR)/gridsweep' '$(DESTDIR)$(SYSCONFDIR)/gridsweep' 2>/dev/null || true
	@$(REFRESH_LOADER)

DEB_ROOT = $(abspath $(BUILD))/deb/debian/gridsweep
deb: install-build-packages
	@$(PACKAGES) install bin/dpkg-shlibdeps:dpkg-dev
	@rm -rf $(BUILD)/deb
	@$(MAKE) $(PARALLEL) install DESTDIR='$(DEB_ROOT)' PREFIX=/usr SYSCONFDIR=/etc \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) UNITDIR=/lib/systemd/system >/dev/null
	@sh config/package/deb.sh '$(DEB_ROOT)' $(VERSION) $(BUILD)

dist:
	@mkdir -p $(BUILD)
	@git archive --prefix=gridsweep-$(VERSION)/ -o $(BUILD)/gridsweep-$(VERSION).tar.gz HEAD
	@echo $(BUILD)/gridsweep-$(VERSION).tar.gz
