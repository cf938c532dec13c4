# Include this at the end of a makefile, and link NAME.whet.o in place of NAME.o. It is compiled from
# NAME.whet.c, which the recipe makes of NAME.c; likewise for C++ and Fortran.

WHET ?= whet
WHET_RECIPE ?= recipe.lua
WHET_OPTIONS ?=

whet_quote = '$(subst ','\'',$(1))'

# extension, variable of flags
define whet_rule
%.whet.$(1): %.$(1) $$(WHET_RECIPE)
	$$(WHET) apply $$< --recipe $$(WHET_RECIPE) --flags $$(call whet_quote,$$(CPPFLAGS) $$($(2))) $$(WHET_OPTIONS) -o $$@
endef

$(eval $(call whet_rule,c,CFLAGS))
$(foreach extension,cc cpp,$(eval $(call whet_rule,$(extension),CXXFLAGS)))
$(foreach extension,f F f90 F90,$(eval $(call whet_rule,$(extension),FFLAGS)))
