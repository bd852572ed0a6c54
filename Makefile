# Builds in the source tree, or outside it with "make -f /path/to/Makefile".
top := $(dir $(firstword $(MAKEFILE_LIST)))
VPATH = $(top)
find = $(sort $(patsubst $(top)%,%,$(wildcard $(addprefix $(top),$(1)))))

EXTENSION = bloomfilter
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(top)$(EXTENSION).control)
DATA = $(call find,sql/$(EXTENSION)--*.sql)

MODULE_big = $(EXTENSION)
OBJS = $(patsubst %.c,%.o,$(call find,src/*.c src/*/*.c))
SHLIB_LINK = -lm

# Fused multiply-add would make a filter's size depend on the CPU.  The flag
# is in PG_CPPFLAGS because the bitcode compile does not get PG_CFLAGS.
PG_CPPFLAGS = -I$(top)src -ffp-contract=off -DBLOOMFILTER_VERSION='"$(EXTVERSION)"'
PG_CFLAGS = -O2

REGRESS = $(basename $(notdir $(filter-out $(DATA),$(call find,sql/*.sql))))
REGRESS_OPTS = --load-extension=$(EXTENSION) --encoding=UTF8 --no-locale
ISOLATION = $(basename $(notdir $(call find,test/isolation/specs/*.spec)))
ISOLATION_OPTS := $(REGRESS_OPTS) --inputdir=$(top)test/isolation

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
no_server_headers = PostgreSQL's server headers are missing: install postgresql-server-dev-NN (Debian, Ubuntu) or postgresqlNN-devel (RPM), or set PG_CONFIG
no_xxhash = xxhash.h is missing: install libxxhash-dev (Debian, Ubuntu) or xxhash-devel (RPM)
ifeq ($(wildcard $(PGXS)),)
$(error $(no_server_headers))
endif
include $(PGXS)

$(OBJS) $(OBJS:.o=.bc): $(call find,src/*.h src/*/*.h) $(EXTENSION).control | prepare

.PHONY: prepare dist
prepare:
	@test -f '$(includedir_server)/postgres.h' || { echo "$(no_server_headers)" >&2; exit 1; }
	@echo '#include <xxhash.h>' | $(CC) $(CPPFLAGS) -E - >/dev/null 2>&1 || { echo "$(no_xxhash)" >&2; exit 1; }
	@$(MKDIR_P) $(sort $(dir $(OBJS)))

# The PGXN archive, of the last commit.
dist:
	git -C $(top) archive --prefix=$(EXTENSION)-$(EXTVERSION)/ -o '$(CURDIR)/$(EXTENSION)-$(EXTVERSION).zip' HEAD
