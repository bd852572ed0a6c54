/*
 * access.c
 *	  Decides whether an index may be read without a plan's help.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/index.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "storage/predicate.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "index/access.h"
#include "index/index_key.h"
#include "index/insert.h"

bool
bf_is_filter_index(Relation index)
{
	return index->rd_indam->aminsert == bf_index_insert;
}

/* The planner's tests, from get_relation_info(). */
const char *
bf_why_incomplete(Relation index)
{
	if (!index->rd_index->indisvalid)
		return "It is not valid.";
	if (index->rd_index->indcheckxmin &&
		!TransactionIdPrecedes(
			HeapTupleHeaderGetXmin(index->rd_indextuple->t_data),
			TransactionXmin))
		return "It is too new for this transaction's snapshot.";
	return NULL;
}

static void __attribute__((noreturn))
refuse(Relation index, int sqlstate, const char *reason)
{
	ereport(ERROR,
			(errcode(sqlstate),
			 errmsg("cannot read index \"%s\"", RelationGetRelationName(index)),
			 errdetail_internal("%s", reason)));
}

/* Its keys tell of the columns in its expressions and its predicate too. */
static bool
may_select_columns(Relation index)
{
	Oid table = index->rd_index->indrelid;
	Bitmapset *columns = NULL;
	int member = -1;

	pull_varattnos((Node *) RelationGetIndexExpressions(index), 1, &columns);
	pull_varattnos((Node *) RelationGetIndexPredicate(index), 1, &columns);
	for (int i = 0; i < index->rd_index->indnatts; i++)
	{
		AttrNumber column = index->rd_index->indkey.values[i];

		if (column != InvalidAttrNumber)
			columns = bms_add_member(
				columns, column - FirstLowInvalidHeapAttributeNumber);
	}
	while ((member = bms_next_member(columns, member)) >= 0)
	{
		AttrNumber column =
			(AttrNumber) (member + FirstLowInvalidHeapAttributeNumber);

		if ((column == InvalidAttrNumber
				 ? pg_attribute_aclcheck_all(table, GetUserId(), ACL_SELECT,
											 ACLMASK_ALL)
				 : pg_attribute_aclcheck(table, column, GetUserId(),
										 ACL_SELECT)) != ACLCHECK_OK)
			return false;
	}
	return columns != NULL;
}

/* As for a query, only the table that is named counts, not its partitions. */
static void
check_privileges(Relation index)
{
	Oid table = index->rd_index->indrelid;

	if (pg_class_aclcheck(table, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		!may_select_columns(index))
		aclcheck_error(ACLCHECK_NO_PRIV,
					   get_relkind_objtype(get_rel_relkind(table)),
					   get_rel_name(table));
	if (check_enable_rls(table, InvalidOid, true) == RLS_ENABLED)
		refuse(
			index, ERRCODE_INSUFFICIENT_PRIVILEGE,
			"Row-level security applies to its table, and the index would tell of hidden rows.");
}

static void
check_completeness(Relation index)
{
	const char *reason = bf_why_incomplete(index);

	if (reason != NULL)
		refuse(index, ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE, reason);
}

/* Locks them too.  A partitioned index is valid without the foreign ones. */
static void
check_partitions(Relation index)
{
	List *tables =
		find_all_inheritors(index->rd_index->indrelid, AccessShareLock, NULL);
	ListCell *cell;

	foreach(cell, tables)
	{
		if (get_rel_relkind(lfirst_oid(cell)) == RELKIND_FOREIGN_TABLE)
			refuse(index, ERRCODE_WRONG_OBJECT_TYPE,
				   psprintf("It does not cover the foreign partition \"%s\".",
							get_rel_name(lfirst_oid(cell))));
	}
}

static void
acquire_leaf(Relation index, Snapshot snapshot)
{
	Relation table = table_open(index->rd_index->indrelid, AccessShareLock);
	IndexShape shape = {0};

	if (RELATION_IS_OTHER_TEMP(index))
		refuse(index, ERRCODE_FEATURE_NOT_SUPPORTED,
			   "It is a temporary index of another session.");
	if (!RelationIsPermanent(index) && RecoveryInProgress())
		refuse(index, ERRCODE_FEATURE_NOT_SUPPORTED,
			   "It is unlogged, and the server is in recovery.");
	check_completeness(index);
	bf_read_shape(index, &shape, CurrentMemoryContext);
	if (bf_is_outdated(index, &shape))
		refuse(
			index, ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
			"A composite type in its key has been altered, so it needs a REINDEX.");

	PredicateLockRelation(table, snapshot);
	PredicateLockRelation(index, snapshot);
	pgstat_count_index_scan(index);
	table_close(table, NoLock);
}

/* The table is locked first, as everywhere, and so concurrent DDL waits. */
static Relation
open_with_table(Oid index_id)
{
	Oid table = IndexGetRelation(index_id, true);
	Relation index;

	if (OidIsValid(table))
		table_close(table_open(table, AccessShareLock), NoLock);
	if (get_rel_relkind(index_id) == '\0')
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_OBJECT),
			 errmsg("index with OID %u does not exist", index_id),
			 errhint(
				 "REINDEX CONCURRENTLY changes an index's OID. In a view, name the index as 'name'::text.")));
	index = index_open(index_id, AccessShareLock);
	if (!bf_is_filter_index(index))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a bloomfilter index",
							   RelationGetRelationName(index))));
	return index;
}

List *
bf_acquire_index(Oid index_id, Snapshot snapshot)
{
	Relation index = open_with_table(index_id);
	List *members = list_make1_oid(index_id);
	List *leaves = NIL;
	ListCell *cell;

	check_privileges(index);
	if (index->rd_rel->relkind == RELKIND_PARTITIONED_INDEX)
	{
		check_completeness(index);
		check_partitions(index);
		members = find_all_inheritors(index_id, AccessShareLock, NULL);
	}
	index_close(index, NoLock);

	foreach(cell, members)
	{
		Relation member = index_open(lfirst_oid(cell), NoLock);

		if (member->rd_rel->relkind == RELKIND_INDEX)
		{
			acquire_leaf(member, snapshot);
			leaves = lappend_oid(leaves, lfirst_oid(cell));
		}
		index_close(member, NoLock);
	}
	return leaves;
}
