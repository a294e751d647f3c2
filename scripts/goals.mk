# The goals that measure, judge and publish. The Makefile includes this.

# Only bash expands the tilde of "make RESULTS=~/r". Nothing here splits a path at its spaces.
define expand_tilde
tilde := $$(filter ~%,$$(firstword $$(subst /, ,$$($(1)))))
ifneq ($$(wildcard $$(tilde)),)
override $(1) := $$(subst <start>$$(tilde),$$(wildcard $$(tilde)),<start>$$($(1)))
endif
endef
$(foreach path,KERNEL CONFIG RESULTS SITE LINUX DEST DEMO DEBIAN PREFIX DESTDIR,\
	$(eval $(call expand_tilde,$(path))))

# --- Measuring ---

# Paths and patterns reach recipes through the environment, so they stay text.
export KERNEL CONFIG RESULTS SITE CASE
STORE_FLAGS = --results "$$RESULTS" $(if $(CONFIG),--config "$$CONFIG")
RUN = $(O)/perfcost run $(STORE_FLAGS) $(if $(KERNEL),--kernel "$$KERNEL") \
	$(if $(CASE),--case "$$CASE") $(ARGS)
COMPARE = $(O)/perfcost compare --latest $(STORE_FLAGS) $(if $(CASE),--case "$$CASE") \
	$(if $(THRESHOLD),--threshold '$(THRESHOLD)')

# With one kernel of several failing, the others are still compared and drawn.
bench: all ## measure, compare and draw; takes KERNEL=, CONFIG=, CASE= and ARGS= for "run"
	@scripts/deps.sh check graphs
	$(Q)summary=$$($(RUN)); status=$$?; [ -n "$$summary" ] || exit $$status; \
	printf '%s\n' "$$summary"; \
	echo; $(COMPARE) || [ $$? -eq 1 ] || status=2; \
	echo; $(O)/perfcost report --results "$$RESULTS" --out "$$SITE" && exit $$status

DEMO ?= results/demo
DEBIAN ?= results/debian
export DEMO DEBIAN
SIDE_BY_SIDE = --jobs $(shell nproc)

demo: all ## fetch five Debian kernels, measure them exactly and draw the pages
	@scripts/deps.sh check graphs guests
	@mkdir -p "$$DEMO" && scripts/demo-kernels.sh >"$$DEMO/kernels.conf"
	$(Q)$(O)/perfcost run --config "$$DEMO/kernels.conf" --results "$$DEMO/store" $(SIDE_BY_SIDE) $(ARGS)
	$(Q)$(O)/perfcost report --results "$$DEMO/store" --out "$$DEMO/site"

debian: all ## measure results/debian; remove that folder first to replace its runs
	@scripts/deps.sh check guests cross
	$(Q)$(O)/perfcost run --config results/debian-all.conf --results "$$DEBIAN" --suite all $(SIDE_BY_SIDE)
	$(Q)$(O)/perfcost run --config results/debian-core.conf --results "$$DEBIAN" $(SIDE_BY_SIDE)

check: all ## measure and compare as "bench" does, and fail on a regression
	$(Q)$(RUN)
	@echo
	$(Q)$(COMPARE)

# --- Publishing ---

export DEST
publish: ## copy the site to DEST=, a folder or an rsync destination
	@scripts/publish.sh "$$SITE" "$$DEST"

readme-graph: $(O)/perfcost ## draw the README's graph again, from results/debian
	$(Q)$(O)/perfcost report --results results/debian --out $(O)/debian-site >/dev/null
	$(Q)cp $(O)/debian-site/pages/graphs/x86_64-insns-debian-cloud.history.enable.hw.1.group.svg \
		docs/history.svg

.PHONY: publish readme-graph

# --- Bisecting ---

export GOOD BAD LINUX
bisect: all ## name the commit; takes GOOD=, BAD=, CASE=, ARGS= and LINUX= (default: ~/linux)
	@[ -n "$$GOOD" ] && [ -n "$$BAD" ] || \
		{ echo 'usage: make bisect GOOD=REV BAD=REV [CASE=NAME] [LINUX=DIR]' >&2; exit 2; }
	$(Q)$(O)/perfcost bisect --git "$${LINUX:-$${KERNEL:-$$HOME/linux}}" --good "$$GOOD" --bad "$$BAD" \
		$(if $(CONFIG),--config "$$CONFIG") $(if $(CASE),--case "$$CASE") $(ARGS)
.PHONY: bisect

.PHONY: bench check demo debian
