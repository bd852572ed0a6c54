/*
 * hashable.h
 *	  Finds the join keys that can be hashed whatever their value.
 */
#ifndef BF_HASHABLE_H
#define BF_HASHABLE_H

extern bool bf_hashes_any_value(Oid opno, Oid type);

#endif /* BF_HASHABLE_H */
