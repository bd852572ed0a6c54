/*
 * hashable.h
 *	  Finds the join keys that can be hashed whatever their value.
 */
#ifndef BF_HASHABLE_H
#define BF_HASHABLE_H

/* Is it safe to hash probe-side values that might never reach the join? */
extern bool bf_hashes_any_value(Oid opno, Oid type, Oid collation);

#endif /* BF_HASHABLE_H */
