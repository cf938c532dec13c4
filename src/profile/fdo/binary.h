/* A linked program or library: its bytes and its symbols, by address. */
#ifndef WHET_PROFILE_FDO_BINARY_H
#define WHET_PROFILE_FDO_BINARY_H

#include "base/arena.h"

#include <libelf.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint64_t start, size;
    bool is_code;
} BinarySymbol;

typedef struct {
    Elf *elf;
    VECTOR(BinarySymbol) symbols; /* by their start */
} Binary;

/* Reads a copy of the file. NULL if it is no ELF file. */
Binary *binary_open(Arena *arena, const char *path);

/* The address of an offset in the file; 0 if it is not loaded. */
uint64_t binary_address(const Binary *binary, uint64_t offset);

/* NULL unless all of them are in the file. */
const uint8_t *binary_bytes(const Binary *binary, uint64_t address, uint64_t size);

/* The symbol that holds the address, or NULL. */
const BinarySymbol *binary_symbol(const Binary *binary, uint64_t address);

#endif
