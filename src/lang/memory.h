/* How the tree speaks of addresses and of containers, where a language has pointers. */
#ifndef WHET_LANG_MEMORY_H
#define WHET_LANG_MEMORY_H

/* The spelling of an unsigned integer as wide as an address. An element's address that is converted
 * to it is printed so that no library checks the subscripts. */
#define ADDRESS_SPELLING "whet_address"

/* The members that stand for a standard container's elements and their number. The elements of a
 * vector of vectors are presented as pointers that are as large as a vector. */
#define CONTAINER_DATA "data()"
#define CONTAINER_SIZE "size()"

#endif
