/*
 * shard_scan.c
 *	  The inside of a postgres_fdw scan, which no other file looks into.
 *
 * Its remote query has been written by the time that we see the plan, so we
 * wrap it and add one parameter.  The local plan thus stays the planner's own,
 * and we know how often it will run.  The query becomes:
 *
 *	WITH r (c1, c2) AS NOT MATERIALIZED (the query)
 *	SELECT * FROM r WHERE can_test AND c2 <@ the filter
 *	UNION ALL SELECT * FROM r WHERE NOT can_test
 *
 * The shard settles can_test once, and runs one arm, in the query's order if it
 * has one.  An OR would say the same, but keep the test from the page path.
 *
 * It cannot test if there is no filter after all, or if its column is not of
 * the type that was declared here.  Values come to us as text, so any type will
 * do for the join, but the same text may then hash differently.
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

/* The remote types that hash as this one would, as an array's literal. */
static char *
like_types(Oid type)
{
	if (type == INT2OID || type == INT4OID || type == INT8OID)
		return "{bigint,integer,smallint}";
	if (type == TEXTOID || type == VARCHAROID || type == BPCHAROID)
		return "{text,varchar,bpchar}";
	return psprintf("{%s}", format_type_be(type));
}

/*
 * The value that we would make of a remote column of such a type.  It must
 * parse whatever the type.  It must not fail either, as the shard may compute
 * it for rows that a view goes on to remove.
 */
static char *
remote_key(const char *name, Oid type, int32 modifier)
{
	if (class_of_type(type) == BF_CLASS_TEXT)
		return psprintf("%s::text COLLATE \"C\"", name);
	if (modifier < 0)
		return pstrdup(name);
	if (type == NUMERICOID)
		return psprintf("round(%s::text::numeric, %d)", name,
						scale_of_numeric(modifier));
	return psprintf("%s::text::%s", name,
					format_type_with_typemod(type, modifier));
}

/* Our name for a column that the query returns. */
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
	char *can_test = psprintf("$%d::text IS NOT NULL", parameter);
	char *key = NULL;
	StringInfoData sql;
	ListCell *cell;

	foreach(cell, columns)
	{
		Var *column = lfirst(cell);
		char *name = remote_name(column->varattno);
		int32 modifier = column->vartypmod;
		Oid type = getBaseTypeAndTypmod(column->vartype, &modifier);
		char *part = remote_key(name, type, modifier);

		Assert(list_member_int(returned, column->varattno));
		key = key != NULL ? psprintf("%s, %s", key, part) : part;

		/* Beside a NULL, a domain turns into its base type. */
		can_test = psprintf(
			"%s AND pg_typeof((SELECT coalesce(%s, NULL) FROM r WHERE false))"
			" = ANY (%s::regtype[])",
			can_test, name, quote_literal_cstr(like_types(type)));
	}
	if (list_length(columns) > 1)
		key = psprintf("%s.bloom_key(%s)", schema, key);

	initStringInfo(&sql);
	foreach(cell, returned)
		appendStringInfo(&sql, "%s%s", sql.len > 0 ? ", " : "WITH r (",
						 remote_name(lfirst_int(cell)));
	appendStringInfo(
		&sql,
		") AS NOT MATERIALIZED (%s) SELECT * FROM r WHERE %s"
		" AND %s OPERATOR(%s.<@) nullif($%d::text, '')::%s.bloomfilter"
		" UNION ALL SELECT * FROM r WHERE NOT (%s)",
		remote_sql(scan), can_test, key, schema, parameter, schema, can_test);

	lfirst(list_nth_cell(scan->fdw_private, SHARD_SQL)) = makeString(sql.data);
	scan->fdw_exprs = lappend(scan->fdw_exprs, filter);
}
