/*
 * operators.c
 *	  Recognises the server's own comparisons, and those that cannot fail.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "scan/operators.h"

int
bf_operator_outcomes(Oid opno)
{
	static const int by_strategy[] = {
		[BTLessStrategyNumber] = OUTCOME_LESS,
		[BTLessEqualStrategyNumber] = OUTCOME_LESS | OUTCOME_EQUAL,
		[BTEqualStrategyNumber] = OUTCOME_EQUAL,
		[BTGreaterEqualStrategyNumber] = OUTCOME_EQUAL | OUTCOME_GREATER,
		[BTGreaterStrategyNumber] = OUTCOME_GREATER,
	};
	Oid left;
	Oid right;
	Oid family;
	int strategy;

	if (!bf_is_builtin(opno))
		return 0;
	op_input_types(opno, &left, &right);
	if (!OidIsValid(left))
		return 0;
	family = lookup_type_cache(left, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
	strategy = get_op_opfamily_strategy(opno, family);
	if (strategy != InvalidStrategy)
		return by_strategy[strategy];
	if (get_op_opfamily_strategy(get_negator(opno), family) ==
		BTEqualStrategyNumber)
		return OUTCOME_LESS | OUTCOME_GREATER;
	return 0;
}

/*
 * A user's function may be marked leakproof and still raise errors.  So may one
 * of the server's, over its collation, which is not a secret.
 */
bool
bf_function_cannot_fail(Oid function)
{
	Oid *types;
	int ntypes;

	if (!bf_is_builtin(function) || !get_func_leakproof(function))
		return false;
	get_func_signature(function, &types, &ntypes);
	return ntypes == 0 || !type_is_collatable(types[0]);
}

bool
bf_operator_cannot_fail(Oid opno, Oid collation)
{
	Oid function = get_opcode(opno);
	Oid left;
	Oid right;

	if (bf_function_cannot_fail(function))
		return true;
	if (!bf_is_builtin(function))
		return false;
	op_input_types(opno, &left, &right);

	/* Every collation can order strings, but not all can search in them. */
	if (type_is_collatable(right))
		return OidIsValid(collation) && get_func_leakproof(function) &&
			   (bf_operator_outcomes(opno) != 0 ||
				bf_collation_is_bytewise(collation));

	/* These types' comparisons are not all marked, but they only compare. */
	switch (left)
	{
		case ANYENUMOID:
		case DATEOID:
		case NUMERICOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return bf_operator_outcomes(opno) != 0;
		default:
			return false;
	}
}

bool
bf_collation_is_bytewise(Oid collation)
{
	return OidIsValid(collation) && get_collation_isdeterministic(collation);
}
