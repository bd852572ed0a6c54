/*
 * key_atoms.h
 *	  Hashes numbers and strings, alike as keys and inside jsonb.
 */
#ifndef BF_KEY_ATOMS_H
#define BF_KEY_ATOMS_H

extern uint64 bf_hash_numeric(Datum value);

/* As bpchartruelen(), but inline, because it runs for each row. */
static inline size_t
bf_trimmed_length(const char *string, size_t length)
{
	while (length > 0 && string[length - 1] == ' ')
		length--;
	return length;
}

/*
 * Hashes the string's UTF-8 form.  If it has none, sets *has_failed, or raises
 * an error if that is NULL.
 */
extern uint64 bf_hash_string(const char *string, size_t length,
							 bool *has_failed);

/* Must this database's text be converted to get that form? */
extern bool bf_text_needs_conversion(void);

#endif /* BF_KEY_ATOMS_H */
