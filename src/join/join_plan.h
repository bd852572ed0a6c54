/*
 * join_plan.h
 *	  What the planner writes into a plan about its join filters.
 *
 * A plan is copied, and sent to workers as text.  So each record here is a
 * list, and an enum names its fields.  Nodes are named by plan_node_id.
 */
#ifndef BF_JOIN_PLAN_H
#define BF_JOIN_PLAN_H

#include "nodes/pg_list.h"
#include "port/pg_bitutils.h"

/*
 * How one key is compared, as a list of OIDs.  The operator is strict, and has
 * the consumer's value on its left and the source's on its right.
 */
enum EqualityField
{
	EQUALITY_OPERATOR,
	EQUALITY_COLLATION
};

/*
 * A key set covers some of its source's keys, given as a mask.  Keys past the
 * width of the mask are left to the join.
 */
#define BF_MAX_JOIN_KEYS 30

/* Of a list with an item for each key, the items that the mask picks. */
static inline List *
bf_select_keys(const List *by_key, uint32 mask)
{
	List *selected = NIL;

	for (; mask != 0; mask &= mask - 1)
		selected =
			lappend(selected, list_nth(by_key, pg_rightmost_one_pos32(mask)));
	return selected;
}

/* The mask of the keys that are in any of these masks. */
static inline uint32
bf_keys_in_masks(const List *masks)
{
	uint32 keys = 0;
	ListCell *cell;

	foreach(cell, masks)
		keys |= lfirst_int(cell);
	return keys;
}

/*
 * BloomBuild's custom_exprs are the hash keys, up to the last that a set uses.
 * Its custom_private is a list of these.
 */
enum BuildPrivate
{
	BUILD_EQUALITIES,

	/* The mask of each key set. */
	BUILD_MASKS,

	/*
	 * For each key, -1 if it is a column.  Otherwise the PARAM_EXEC parameter
	 * that has taken its place in the Hash node, and that BloomBuild must set.
	 */
	BUILD_KEY_PARAMETERS,

	/* For each key, what may be spent on its KeyBounds; 0 to keep none. */
	BUILD_BUDGETS,

	/* See below. */
	BUILD_OPTIONS
};

enum BuildOption
{
	/*
	 * Whether the join keeps the build rows that have a NULL key, to emit
	 * them.
	 */
	BUILD_KEEPS_NULLS,

	/* With more build rows than this, a process gives up collecting. */
	BUILD_MAX_KEYS
};

/* BloomKeyScan's custom_private. */
enum KeyScanPrivate
{
	KEY_SCAN_PLAN,	 /* a KeyScanField list */
	KEY_SCAN_BUDGETS /* as BUILD_BUDGETS */
};

/* A key scan, whose set is the union of its tables' keys. */
enum KeyScanField
{
	KEY_SCAN_EQUALITIES,
	KEY_SCAN_TABLES /* TableField lists */
};

/* Its expressions read the table's columns, and none of them can fail. */
enum TableField
{
	TABLE_OPTIONS,
	TABLE_KEYS,
	TABLE_QUALS,
	TABLE_CHAINS /* ChainField lists */
};

enum TableOption
{
	TABLE_RANGE_INDEX,
	TABLE_IS_READ_WHOLE /* by the query itself */
};

/* Only rows whose CHAIN_KEYS are in another key scan's set can match. */
enum ChainField
{
	CHAIN_KEYS,
	CHAIN_KEY_SCAN
};

/* BloomSend's custom_private. */
enum SendPrivate
{
	SEND_KEY_SCAN, /* a KeyScanField list */
	SEND_TYPES,	   /* the base type of each key */
	SEND_OPTIONS
};

enum SendOption
{
	SEND_MAX_KEYS, /* with more, no filter is sent */
	SEND_PARAMETER /* that is to have its value */
};

/* BloomGate's custom_private. */
enum GatePrivate
{
	GATE_OPTIONS,
	GATE_EQUALITIES,

	/* What a run looks for: from parameters, or the nested loop's outer row. */
	GATE_KEYS,

	/* If the child gives the same rows on each run, their keys; or NIL. */
	GATE_CHILD_KEYS
};

/* The GATE_OPTIONS of a gate on a look-up. */
enum LookupOption
{
	LOOKUP_KEY_SCAN_ID,
	LOOKUP_DRIVER_ID,  /* a scan whose progress is that of the runs, or -1 */
	LOOKUP_NPROCESSES, /* that share the driver's rows */
	LOOKUP_USES_INDEX,
	LOOKUP_IS_LOOSE /* the key scan leaves out more than the keys' equalities */
};

/* Those of a gate that has GATE_CHILD_KEYS. */
enum ReplayOption
{
	REPLAY_LOOP_ID,
	REPLAY_KEY_COST /* of coding one of the child's keys */
};

/* BloomScan's SCAN_HINTS has one such list for each key set that it uses. */
enum HintField
{
	HINT_OPTIONS,

	/* For each key in the mask, an expression over the scan's columns. */
	HINT_KEYS,

	/*
	 * Lists of hash joins.  The filter waits until all those of any one list
	 * have a table with rows.  Until then a join may want just one row from
	 * below, and dropping rows would make the plan read further to find it.
	 */
	HINT_AWAITS,

	/* For each key in the mask, a SkipField list or NIL; or NIL for all. */
	HINT_SKIPS
};

enum HintOption
{
	HINT_SOURCE_ID, /* a BloomBuild or a BloomKeyScan */
	HINT_KEY_MASK,
	HINT_ROW_COST,	/* of a row from the scan, until the join has dropped it */
	HINT_SURE_ROWS, /* that the scan is expected to return once it has begun */
	HINT_FLAGS
};

enum HintFlag
{
	HINT_IS_LATE_ONLY = 1, /* as in ScanFilter */
	HINT_IS_REPEATED = 2,  /* so the scan's end is not final */
	HINT_FOLLOWS_GATE = 4  /* only the gate may decide to run the key scan */
};

static inline int
bf_hint_option(const List *hint, enum HintOption option)
{
	return list_nth_int(list_nth(hint, HINT_OPTIONS), option);
}

/* How a scan can read less, given the bounds of one key. */
enum SkipField
{
	SKIP_OBJECTS,

	/* OIDs: the scan's partition, its parent, and so on up; or NIL. */
	SKIP_ANCESTRY,

	/* Those among them that are partitioned by the key's column. */
	SKIP_KEYED_ANCESTORS
};

/* Either may be InvalidOid. */
enum SkipObject
{
	SKIP_TIME_TYPE, /* as from bf_time_type_of_key() */
	SKIP_INDEX
};

static inline Oid
bf_skip_object(const List *skip, enum SkipObject object)
{
	return list_nth_oid(list_nth(skip, SKIP_OBJECTS), object);
}

/* What collecting a key costs, apart from coding it.  See scan/costs.h. */
#define BF_COLLECT_COST 4

/* What a key set costs before it has any keys. */
#define BF_KEY_SET_COST 400

#endif /* BF_JOIN_PLAN_H */
