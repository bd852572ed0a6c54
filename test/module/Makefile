# Stands in for other extensions; scripts/test installs it for the TAP tests.
MODULES = strangers

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
