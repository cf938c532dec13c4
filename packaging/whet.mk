# Include this at the end of a makefile, and link NAME.whet.o in place of NAME.o. It is compiled from
# NAME.whet.c, which the recipe makes of NAME.c; likewise for C++ and Fortran.
#
# It also stops the build if code in WHET_CHECK was edited after whet made a tuned version of it.

WHET ?= whet
WHET_RECIPE ?= recipe.lua
WHET_OPTIONS ?=
WHET_CHECK ?= .

# A machine without whet, where the shell says 127, can still build what has been patched.
ifneq ($(and $(WHET_CHECK),$(filter-out %clean,$(or $(MAKECMDGOALS),all))),)
ifeq ($(shell $(WHET) check --quiet $(WHET_CHECK) >&2; echo $$?),1)
$(error tuned code is out of date: run `whet refresh`, or `whet revert`)
endif
endif

whet_quote = '$(subst ','\'',$(1))'

# extension, variable of flags
define whet_rule
%.whet.$(1): %.$(1) $$(WHET_RECIPE)
	$$(WHET) apply $$< --recipe $$(WHET_RECIPE) --flags $$(call whet_quote,$$(CPPFLAGS) $$($(2))) $$(WHET_OPTIONS) -o $$@
endef

$(eval $(call whet_rule,c,CFLAGS))
$(foreach extension,cc cpp,$(eval $(call whet_rule,$(extension),CXXFLAGS)))
$(foreach extension,f F f90 F90,$(eval $(call whet_rule,$(extension),FFLAGS)))
