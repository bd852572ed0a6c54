/*
 * user_filter.c
 *	  A user's "key <@ filter", as a ScanFilter.
 *
 * It gives the operator's exact answer, false positives included.  It never
 * reads a stored filter itself.  The operator reads slices for the first rows,
 * and the whole once that pays; from then on we share the operator's copy.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "scan/key_test.h"
#include "scan/plan_nodes.h"
#include "scan/user_filter.h"
#include "type/key.h"
#include "type/reader.h"

#define LOOKUP_COST 4

typedef struct UserFilter
{
	ScanFilter base;
	KeyTest test;
	BfSignature key_class;
	Operand *value; /* the filter */
	List *operands; /* that, and the key's parts that are not columns */
	FilterReader *reader;
	const BfFilter *view; /* of the value, once it is usable */
} UserFilter;

static bool
user_filter_prepare(ScanFilter *filter, Batch *batch, OffsetNumber next_row)
{
	UserFilter *user = (UserFilter *) filter;
	const BfFilter *view;
	ListCell *cell;

	if (likely(user->view != NULL))
		return true;
	foreach(cell, user->operands)
	{
		if (!bf_evaluate_operand(lfirst(cell), batch, next_row))
			return false;
	}
	if (user->value->isnull)
		return true;

	/* A key of the wrong class is left to the operator, to report. */
	view = bf_reader_peek(user->reader, user->value->value);
	if (view != NULL && bf_takes_key_class(view->signature, user->key_class))
		user->view = view;
	return user->view != NULL;
}

static int
user_filter_look_up(const void *set, uint64 *codes, int ncodes, uint16 *hits)
{
	const UserFilter *user = set;

	if (!user->test.is_row && user->test.parts[0].coder.hasher == NULL)
		bf_hash_words(codes, ncodes, codes);
	return bf_probe(user->view, codes, ncodes, hits);
}

static int
user_filter_test(ScanFilter *filter, Batch *batch, OffsetNumber *rows,
				 int nrows)
{
	UserFilter *user = (UserFilter *) filter;

	/* The operator is strict. */
	if (user->value->isnull)
		return 0;
	bf_count_set(filter, FORM_BLOOM, bf_cell_bytes(user->view));
	batch->test_cost += (int64) nrows * LOOKUP_COST * user->view->nlayers;
	return bf_test_keys(&user->test, user, batch, rows, nrows);
}

static void
user_filter_restart(ScanFilter *filter, const Bitmapset *changed)
{
	UserFilter *user = (UserFilter *) filter;
	ListCell *cell;

	foreach(cell, user->operands)
		bf_restart_operand(lfirst(cell), changed);

	/* The reader still holds the filter, so looking at it again is cheap. */
	user->view = NULL;
}

static const ScanFilterOps user_filter_ops = {
	.prepare = user_filter_prepare,
	.test = user_filter_test,
	.restart = user_filter_restart,
};

ScanFilter *
bf_user_filter(const MembershipShape *shape, RowLayout *layout,
			   List *earlier_quals, ExprContext *expression_context)
{
	UserFilter *user = palloc0(sizeof(UserFilter));
	int nparts = list_length(shape->parts);
	KeyPart *parts = palloc0(nparts * sizeof(KeyPart));
	Oid *types = palloc(nparts * sizeof(Oid));
	Oid *collations = palloc0(nparts * sizeof(Oid));
	KeyHasher *whole;

	for (int i = 0; i < nparts; i++)
	{
		Node *part = list_nth(shape->parts, i);
		Var *column = bf_as_column(part);

		types[i] = getBaseType(exprType(part));
		parts[i].coder = bf_stored_coder(types[i]);
		if (column != NULL)
			parts[i].column = bf_column(layout, column->varattno);
		else
		{
			parts[i].operand =
				bf_operand(part, earlier_quals, expression_context);
			user->operands = lappend(user->operands, parts[i].operand);
		}
	}
	whole = shape->is_row ? bf_parts_hasher(nparts, types, collations)
						  : bf_key_hasher(types[0], InvalidOid);

	user->base.ops = &user_filter_ops;
	user->base.role = ROLE_QUAL;
	user->base.key = list_make1(shape->key);
	user->test = (KeyTest){.nparts = nparts,
						   .parts = parts,
						   .is_row = shape->is_row,
						   .null_is_value = shape->is_row,
						   .look_up = user_filter_look_up};
	user->key_class = whole->signature;
	user->value = bf_operand(shape->filter, earlier_quals, expression_context);
	user->operands = lappend(user->operands, user->value);

	/* The operator's reader is in the same context, so the two share. */
	user->reader = bf_reader_create(expression_context->ecxt_per_query_memory);
	return &user->base;
}
