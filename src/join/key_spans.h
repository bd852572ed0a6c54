/*
 * key_spans.h
 *	  Restates a key's bounds as the stretches of a column that can match.
 */
#ifndef BF_KEY_SPANS_H
#define BF_KEY_SPANS_H

#include "nodes/primnodes.h"

#include "join/key_bounds.h"

/* Each has the column on its left, and an end of a span on its right. */
typedef struct SpanOperators
{
	Oid equal;
	Oid at_least;
	Oid at_most;
	Oid collation;
} SpanOperators;

/* Both ends are part of a span.  The spans are in order. */
typedef struct KeySpans
{
	int count;
	Datum *lows;
	Datum *highs;	   /* the same array, if each span is one value */
	int16 word_length; /* of a value that fits a Datum; otherwise 0 */
} KeySpans;

/* The column, if the key is one or is a timestamp's date; otherwise NULL. */
extern Var *bf_spanned_column(Node *key);

/* The type of such a key's timestamp; InvalidOid if the key is a column. */
extern Oid bf_time_type_of_key(Node *key);

/* Returns false if keys of this equality can have no spans. */
extern bool bf_find_span_operators(List *equality, Oid time_type,
								   SpanOperators *operators);

/*
 * Returns false if the bounds say nothing.  The spans may point into them or
 * into the current context, and hold only for the session's time zone.
 */
extern bool bf_key_spans(KeyBounds *bounds, Oid time_type, KeySpans *spans);

/* Joins spans across the narrow gaps, so that at most so many remain. */
extern KeySpans bf_join_spans(const KeySpans *spans, int most);

#endif /* BF_KEY_SPANS_H */
