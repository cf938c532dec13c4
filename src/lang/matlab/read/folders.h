/* The folders that a MATLAB file puts on the search path, as far as its text tells. */
#ifndef WHET_LANG_MATLAB_READ_FOLDERS_H
#define WHET_LANG_MATLAB_READ_FOLDERS_H

#include "lang/matlab/forms.h"

typedef enum {
    FOLDER_ADDED,   /* addpath */
    FOLDER_TREE,    /* addpath(genpath(...)) */
    FOLDER_ENTERED, /* cd */
    FOLDER_SCRIPT,  /* run and source: the path is the script's */
    FOLDER_IMPORT,  /* import: the path is a name with dots */
    FOLDER_UNKNOWN, /* any folder at all; no path */
} FolderUse;

typedef struct {
    FolderUse use;
    const char *path; /* may be relative to any folder that the program enters */
} FolderRequest;

typedef VECTOR(FolderRequest) FolderRequests;

/* Whether a function of this name may change the path. */
bool folders_are_changed_by(const char *name);

/* Appends the unit's requests, in the order of its text. */
void folders_requested(Arena *arena, const Unit *unit, FolderRequests *requests);

#endif
