/*
 * activation.c
 *	  Turns automatic filters on only where someone has asked for them.
 *
 * The first use of a filter in a session loads the library too, and that must
 * not change the plans of unrelated queries.  So how the library came to be
 * loaded decides the default of bloomfilter.enable_join_filters.  A value that
 * was set in any way prevails over that default.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "tcop/pquery.h"
#include "tcop/utility.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/plancache.h"

#include "activation.h"
#include "settings.h"

static ProcessUtility_hook_type next_process_utility;

/* Is it a LOAD of this library, by its name or by any path? */
static bool
loads_this_library(const PlannedStmt *statement)
{
	const char *name;
	const char *separator;

	if (statement == NULL || statement->utilityStmt == NULL ||
		!IsA(statement->utilityStmt, LoadStmt))
		return false;
	name = ((const LoadStmt *) statement->utilityStmt)->filename;
	separator = last_dir_separator(name);
	if (separator != NULL)
		name = separator + 1;
	return strcspn(name, ".") == strlen("bloomfilter") &&
		   strncmp(name, "bloomfilter", strlen("bloomfilter")) == 0;
}

bool
bf_is_loaded_on_purpose(void)
{
	/* A session preloads its libraries before it can take any message. */
	if (process_shared_preload_libraries_in_progress ||
		(MyBackendType == B_BACKEND && MessageContext == NULL))
		return true;
	return ActivePortal != NULL &&
		   loads_this_library(PortalGetPrimaryStmt(ActivePortal));
}

/* Unlike a boot value, a default that is set like this reaches the workers. */
static void
make_on_the_default(void)
{
	SetConfigOption(BF_JOIN_FILTERS_SETTING, "on", PGC_USERSET,
					PGC_S_DYNAMIC_DEFAULT);
}

/* If the types have loaded the library already, LOAD does not call it again. */
static void
process_utility_and_notice_load(PlannedStmt *statement,
								const char *query_string, bool read_only_tree,
								ProcessUtilityContext context,
								ParamListInfo parameters,
								QueryEnvironment *environment,
								DestReceiver *destination,
								QueryCompletion *completion)
{
	bool is_our_load = loads_this_library(statement);

	(next_process_utility ? next_process_utility : standard_ProcessUtility)(
		statement, query_string, read_only_tree, context, parameters,
		environment, destination, completion);
	if (is_our_load)
		make_on_the_default();
}

void
bf_install_activation(void)
{
	if (bf_is_loaded_on_purpose())
		make_on_the_default();
	next_process_utility = ProcessUtility_hook;
	ProcessUtility_hook = process_utility_and_notice_load;
}

PG_FUNCTION_INFO_V1(bloomfilter_enable_joins);
Datum
bloomfilter_enable_joins(PG_FUNCTION_ARGS)
{
	/* Statements that were prepared earlier are planned again, with filters. */
	if (!bf_enable_join_filters)
		ResetPlanCache();
	SetConfigOption(BF_JOIN_FILTERS_SETTING, "on", PGC_USERSET, PGC_S_SESSION);
	PG_RETURN_VOID();
}
