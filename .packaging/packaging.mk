# make install, make uninstall   honour PREFIX and DESTDIR
# make deb                       $(BUILD)/callgrove_VERSION_ARCH.deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/callgrove
ZSH_COMPLETIONS ?= $(DATADIR)/zsh/site-functions

DOCS := README.md $(wildcard docs/*.md docs/*.svg $(addprefix docs/example/,*.c *.patch *.pb.gz))
# Each is SOURCE:TARGET. The documents keep their folders, so that their links hold.
INSTALLED_DATA := man/callgrove.1:$(DATADIR)/man/man1/callgrove.1 \
	.packaging/completions/callgrove.bash:$(DATADIR)/bash-completion/completions/callgrove \
	.packaging/completions/callgrove.zsh:$(ZSH_COMPLETIONS)/_callgrove \
	.packaging/completions/callgrove.fish:$(DATADIR)/fish/vendor_completions.d/callgrove.fish \
	$(foreach file,$(DOCS),$(file):$(DOCDIR)/$(file))

.PHONY: install uninstall deb

install: all
	install -D -m 755 $(BUILD)/callgrove "$(DESTDIR)$(BINDIR)/callgrove"
	@for pair in $(INSTALLED_DATA); do install -v -D -m 644 "$${pair%%:*}" "$(DESTDIR)$${pair#*:}" || exit; done

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/callgrove"
	@for pair in $(INSTALLED_DATA); do rm -fv "$(DESTDIR)$${pair#*:}" || exit; done
	@[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete

DEB_TREE := $(BUILD)/deb/tree
deb_flags = $(1)="$$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --get $(1))"

deb:
	@rm -rf $(DEB_TREE)
	@umask 022 && $(MAKE) $(JOBS) BUILD=$(BUILD)/deb DESTDIR=$(DEB_TREE) PREFIX=/usr \
		ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions \
		$(foreach name,CFLAGS CPPFLAGS LDFLAGS,$(call deb_flags,$(name))) install
	@.packaging/deb/assemble $(VERSION) $(DEB_TREE) $(BUILD)
