/* A program or a library on disk: its bytes, its symbols and its debug information. Addresses are
 * those that the file was linked for. */
#ifndef WHET_PROFILE_ELF_BINARY_H
#define WHET_PROFILE_ELF_BINARY_H

#include "base/arena.h"

#include <elfutils/libdw.h>
#include <stdint.h>

typedef struct Binary Binary;

typedef struct {
    const char *name; /* as the linker knows it */
    uint64_t start, size;
    bool is_code;
} BinarySymbol;

/* NULL unless the path is that of a regular file. One that is not ELF has only bytes. The file
 * stays open until the arena is freed. */
Binary *binary_open(Arena *arena, const char *path);

/* Reads all of the file and closes it, so that it may change. NULL unless it is an ELF file that
 * has not been stripped. */
Binary *binary_load(Arena *arena, const char *path);

/* Reads from an offset in a file that is open. Returns how many bytes were read. */
size_t binary_read(const Binary *binary, uint64_t offset, uint8_t *bytes, size_t size);

/* The bytes at an address of a loaded binary; NULL unless all of them are in the file. */
const uint8_t *binary_bytes(const Binary *binary, uint64_t address, uint64_t size);

/* The address of an offset in the file; 0 if it is in no segment. */
uint64_t binary_address(const Binary *binary, uint64_t offset);

/* The symbol that holds the address, or NULL. Of several names for a routine it has the shortest.
 */
const BinarySymbol *binary_symbol(const Binary *binary, uint64_t address);

/* A routine's name, demangled and without parameters. Free it with g_free. */
char *binary_routine_name(const BinarySymbol *symbol);

/* The debug information in the file itself, or NULL. */
Dwarf *binary_dwarf(Binary *binary);

#endif
