# A module that times filters inside the server, where its own filter lives.
# Build it elsewhere, with "make -f /path/to/Makefile".
here := $(dir $(firstword $(MAKEFILE_LIST)))
src := $(here)../../src

MODULE_big = kernels
OBJS = $(notdir $(patsubst %.c,%.o,$(wildcard $(here)*.c $(src)/filter/*.c))) host.o
SHLIB_LINK = -lbloom -lm
vpath %.c $(here) $(src)/filter $(src)/type

# As for the extension.
PG_CPPFLAGS = -I$(src) -ffp-contract=off
PG_CFLAGS = -O2

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
