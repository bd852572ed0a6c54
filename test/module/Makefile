# Stands in for other extensions; scripts/test installs it for the TAP tests.
VPATH := $(dir $(firstword $(MAKEFILE_LIST)))
MODULES = strangers

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
