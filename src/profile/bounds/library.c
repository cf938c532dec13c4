/* The outermost frame that tells decides: what printf allocates is output, and not allocation. */
#include "profile/bounds/library.h"

#include "profile/events/code/instruction.h"

#include <string.h>

/* Prefixes of the files' names, and of the routines' after any underscores. */
static const struct {
    Cause cause;
    const char *modules, *routines;
} libraries[] = {
    {CAUSE_LIBM, "libm. libm- libmvec libimf libsvml libquadmath", ""},
    {CAUSE_IO, "libhdf5 libnetcdf",
     "IO_ printf fprintf vfprintf sprintf snprintf vsnprintf scanf fscanf sscanf isoc99_ isoc23_ "
     "strtod strtof puts fputs putc fputc getc fgetc fgets getline getdelim fread fwrite fflush "
     "fopen fclose fseek fsync read write pread pwrite libc_read libc_write lseek open close "
     "gfortran_st_ gfortran_transfer_ std::ostream std::istream std::basic_ostream "
     "std::basic_istream std::basic_filebuf"},
    {CAUSE_ALLOCATION, "libjemalloc libtcmalloc",
     "malloc calloc realloc free cfree libc_malloc libc_calloc libc_realloc libc_free int_malloc "
     "int_free posix_memalign aligned_alloc memalign mmap munmap brk sbrk"},
    {CAUSE_WAITING, "libgomp libomp libiomp libmpi libopen-pal",
     "pthread_mutex pthread_cond pthread_spin pthread_barrier sched_yield"},
    {CAUSE_COPYING, "",
     "memcpy memmove mempcpy memset gfortran_internal_pack "
     "gfortran_internal_unpack"},
};

Cause library_cause(const Frame *frames, int count, int *telling)
{
    for (int i = count - 1; i >= 0; i--) {
        const char *name = frames[i].name ? frames[i].name + strspn(frames[i].name, "_") : "";
        *telling = i;
        if (g_str_has_prefix(name, "operator new") || g_str_has_prefix(name, "operator delete"))
            return CAUSE_ALLOCATION;
        for (size_t k = 0; k < G_N_ELEMENTS(libraries); k++)
            if (instruction_is_among(name, libraries[k].routines) ||
                (frames[i].module && instruction_is_among(frames[i].module, libraries[k].modules)))
                return libraries[k].cause;
    }
    return CAUSE_UNKNOWN;
}
