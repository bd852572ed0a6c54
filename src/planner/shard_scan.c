/*
 * shard_scan.c
 *	  The inside of a postgres_fdw scan, which no other file looks into.
 *
 * Its remote query has been written by the time that we see the plan.  We make
 * that a subquery, test its rows, and add one parameter.  The shard pushes the
 * test down, and keeps the subquery's order if it has one.  So the local plan
 * stays the planner's own, and we know how often it will run.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "common/string.h"
#include "foreign/foreign.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"

#include "planner/shard_scan.h"
#include "type/key_scalar.h"

#define EXTENSION_NAME "bloomfilter"

/* The first items of postgres_fdw's fdw_private for a SELECT. */
enum ShardPrivate
{
	SHARD_SQL,
	SHARD_COLUMNS /* the table's column for each that the query returns */
};

bool
bf_is_shard_scan(const Plan *plan)
{
	const ForeignScan *scan = (const ForeignScan *) plan;

	return IsA(plan, ForeignScan) && scan->scan.scanrelid != 0 &&
		   scan->operation == CMD_SELECT &&
		   strcmp(get_func_name(GetForeignDataWrapper(
									GetForeignServer(scan->fs_server)->fdwid)
									->fdwhandler),
				  "postgres_fdw_handler") == 0;
}

static char *
remote_sql(const ForeignScan *scan)
{
	return strVal(list_nth(scan->fdw_private, SHARD_SQL));
}

/* InvalidOid if this database lacks it.  A shard has it in the same one. */
static Oid
extension_schema(void)
{
	Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
	Oid schema = InvalidOid;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber,
				F_NAMEEQ, CStringGetDatum(EXTENSION_NAME));
	scan =
		systable_beginscan(catalog, ExtensionNameIndexId, true, NULL, 1, &key);
	tuple = systable_getnext(scan);
	if (HeapTupleIsValid(tuple))
		schema = ((Form_pg_extension) GETSTRUCT(tuple))->extnamespace;
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return schema;
}

static bool
server_has_extension(Oid server)
{
	ListCell *option;
	ListCell *name;

	foreach(option, GetForeignServer(server)->options)
	{
		List *names = NIL;

		if (strcmp(lfirst_node(DefElem, option)->defname, "extensions") == 0)
			SplitIdentifierString(pstrdup(defGetString(lfirst(option))), ',',
								  &names);
		foreach(name, names)
		{
			if (strcmp(lfirst(name), EXTENSION_NAME) == 0)
				return true;
		}
	}
	return false;
}

const char *
bf_shard_obstacle(const ForeignScan *scan)
{
	if (!server_has_extension(scan->fs_server))
		return "its foreign server's \"extensions\" option does not name bloomfilter";
	if (!OidIsValid(extension_schema()))
		return "the extension is not installed in this database";
	if (pg_str_endswith(remote_sql(scan), " FOR UPDATE") ||
		pg_str_endswith(remote_sql(scan), " FOR SHARE"))
		return "it locks the remote rows that it reads";
	return NULL;
}

/* BF_CLASS_TEXT or the like; 0 if the type is no scalar key. */
static int
class_of_type(Oid type)
{
	KeyHasher *hasher = bf_scalar_hasher(type, InvalidOid);

	return hasher != NULL ? hasher->signature.bytes[0] : 0;
}

bool
bf_shard_can_test(const Var *column, Oid key_type)
{
	int key_class = class_of_type(key_type);

	/* A shard hashes text as UTF-8, whatever it would send us. */
	if ((key_class == BF_CLASS_TEXT || key_class == BF_CLASS_JSONB) &&
		GetDatabaseEncoding() != PG_UTF8)
		return false;
	return key_class != 0 &&
		   key_class == class_of_type(getBaseType(column->vartype));
}

/* The modifier ends with the scale, in eleven bits with a sign. */
static int
scale_of_numeric(int32 modifier)
{
	return (((modifier - VARHDRSZ) & 0x7ff) ^ 0x400) - 0x400;
}

/*
 * The shard's column need not have the type that was declared here, since its
 * values come as text.  So this writes the value that we would make of that
 * text, and a guard that passes every row unless the types are alike.  Neither
 * may fail, as the shard may try them on rows that a view goes on to remove.
 */
static void
write_remote_key(StringInfo key, StringInfo guard, const char *name,
				 const Var *column)
{
	int32 modifier = column->vartypmod;
	Oid type = getBaseTypeAndTypmod(column->vartype, &modifier);
	char *type_name = format_type_with_typemod(type, modifier);

	if (class_of_type(type) == BF_CLASS_TEXT)
	{
		appendStringInfo(key, "concat(%s)::%s COLLATE \"C\"", name, type_name);
		return;
	}
	appendStringInfo(
		guard, " WHEN pg_typeof(%s) <> ALL (%s::regtype[]) THEN true", name,
		quote_literal_cstr(type == INT2OID || type == INT4OID || type == INT8OID
							   ? "{bigint,integer,smallint}"
							   : psprintf("{%s}", format_type_be(type))));
	if (modifier < 0)
		appendStringInfoString(key, name);
	else if (type == NUMERICOID)
		appendStringInfo(key, "round(%s::text::numeric, %d)", name,
						 scale_of_numeric(modifier));
	else
		appendStringInfo(key, "%s::text::%s", name, type_name);
}

/* The outer query's name for a column that the inner one returns. */
static char *
remote_name(int column)
{
	return column > 0 ? psprintf("c%d", column) : "ctid";
}

void
bf_filter_shard_scan(ForeignScan *scan, List *columns, Param *filter)
{
	const char *schema =
		quote_identifier(get_namespace_name(extension_schema()));
	List *returned = list_nth(scan->fdw_private, SHARD_COLUMNS);
	int parameter = list_length(scan->fdw_exprs) + 1;
	StringInfoData names;
	StringInfoData key;
	StringInfoData guard;
	ListCell *cell;

	initStringInfo(&names);
	initStringInfo(&key);
	initStringInfo(&guard);
	foreach(cell, returned)
		appendStringInfo(&names, "%s%s", names.len > 0 ? ", " : "",
						 remote_name(lfirst_int(cell)));
	foreach(cell, columns)
	{
		Var *column = lfirst(cell);

		Assert(list_member_int(returned, column->varattno));
		appendStringInfoString(&key, key.len > 0 ? ", " : "");
		write_remote_key(&key, &guard, remote_name(column->varattno), column);
	}

	/* The shard plans with the parameter's value, and so is rid of the CASE. */
	scan->fdw_private = list_copy(scan->fdw_private);
	lfirst(list_nth_cell(scan->fdw_private, SHARD_SQL)) = makeString(psprintf(
		"SELECT * FROM (%s) r (%s) WHERE CASE WHEN $%d::text IS NULL THEN true%s"
		" ELSE %s OPERATOR(%s.<@) nullif($%d::text, '')::%s.bloomfilter END",
		remote_sql(scan), names.data, parameter, guard.data,
		list_length(columns) > 1
			? psprintf("%s.bloom_key(%s)", schema, key.data)
			: key.data,
		schema, parameter, schema));
	scan->fdw_exprs = lappend(list_copy(scan->fdw_exprs), filter);
}
