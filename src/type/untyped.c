/*
 * untyped.c
 *	  Lets bloom_key() take a parameter that has no type.
 *
 * The parser leaves such a parameter unresolved for "any", and then refuses it.
 * So bloom_key() has overloads with a string type in some places, which the
 * parser prefers for what is untyped.  That type cannot be text: citext would
 * be cast to it, and then be hashed by its bytes.  It is bloom_untyped, which
 * is text by another name, and which nothing is cast to.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "type/catalog.h"

PG_FUNCTION_INFO_V1(bloomfilter_untyped_in);
Datum
bloomfilter_untyped_in(PG_FUNCTION_ARGS)
{
	return textin(fcinfo);
}

static Node *
as_text(Node *part)
{
	const Const *literal = (const Const *) part;

	/* As in an expression that was stored before there were overloads. */
	if (IsA(part, Const) && literal->consttype == UNKNOWNOID)
		return (Node *) makeConst(
			TEXTOID, -1, DEFAULT_COLLATION_OID, -1,
			literal->constisnull
				? (Datum) 0
				: CStringGetTextDatum(DatumGetCString(literal->constvalue)),
			literal->constisnull, false);
	if (!bf_is_untyped_type(exprType(part)))
		return part;
	return applyRelabelType(part, TEXTOID, -1, exprCollation(part),
							COERCE_EXPLICIT_CAST, -1, false);
}

/*
 * Makes a call one of bloom_key(VARIADIC "any") with text for what is untyped.
 * So the page path, an index on the expression and a shard all see one form.
 */
PG_FUNCTION_INFO_V1(bloomfilter_key_support);
Datum
bloomfilter_key_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);
	Oid any = ANYOID;
	FuncExpr *call;
	List *parts = NIL;
	ListCell *cell;

	if (!IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(NULL);
	call = ((SupportRequestSimplify *) request)->fcall;
	if (call->funcvariadic)
		PG_RETURN_POINTER(NULL);
	foreach(cell, call->args)
		parts = lappend(parts, as_text(lfirst(cell)));
	if (equal(parts, call->args))
		PG_RETURN_POINTER(NULL);
	PG_RETURN_POINTER(makeFuncExpr(
		GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid,
						CStringGetDatum("bloom_key"),
						PointerGetDatum(buildoidvector(&any, 1)),
						ObjectIdGetDatum(get_func_namespace(call->funcid))),
		call->funcresulttype, parts, InvalidOid,
		OidIsValid(call->inputcollid) ? call->inputcollid
									  : DEFAULT_COLLATION_OID,
		COERCE_EXPLICIT_CALL));
}
